import { z } from 'zod';
import { mappingSchema } from '../../corpus/sources/mapping.ts';
import { mongoAddress, redisAddress } from '../../platform/connections/address.ts';
import { connectionStatusSchema } from '../../platform/connections/supervisor.ts';
import { id, instant, name, timeZone } from '../../platform/http/schemas.ts';
import { importCounts } from '../imports/schema.ts';
import { previewSchema } from '../mapping/preview.ts';

const mongodb = mongoAddress.extend({ kind: z.literal('mongodb') });
const redis = redisAddress.extend({
  kind: z.literal('redis'),
  key: z.string().min(1).max(500).describe('A list or a stream.'),
  drain: z.boolean().default(false).describe('true removes what is stored from a list.'),
});
const directory = z.object({ kind: z.literal('folder'), path: z.string().trim().min(1).max(1000) });
const http = z.object({ kind: z.literal('http') });

/** The connection as it is stored and returned: without `username` and `password`. */
const connection = z.discriminatedUnion('kind', [
  mongodb.omit({ username: true, password: true }),
  redis.omit({ username: true, password: true }),
  directory,
  http,
]);
export type Connection = z.output<typeof connection>;

const readSettings = z.object({
  connection: z.discriminatedUnion('kind', [mongodb, redis, directory, http]),
  timeZone: timeZone.nullish().describe('For times without an offset.'),
  mapping: mappingSchema.nullish(),
});

export const sourceInput = readSettings.extend({
  name,
  keepNames: z.boolean().optional().describe('Keep public display names and post links.'),
});
export type SourceInput = z.output<typeof sourceInput>;

export const sourceTestInput = readSettings.extend({
  sourceId: id.optional().describe('The source being edited, whose stored login may be used.'),
  sample: z.string().max(1_000_000).optional().describe('For http: what a collector would send.'),
});
export type SourceTestInput = z.output<typeof sourceTestInput>;

export const sourceTestResult = z.object({
  /** The number of documents, entries or files. */
  size: z.number(),
  /** If the configured name has no data: the collections or keys that exist. */
  others: z.array(z.string()),
  preview: previewSchema,
});

export const liveSource = z.object({
  id: z.number(),
  name: z.string(),
  connection,
  hasLogin: z.boolean(),
  timeZone: z.string().nullable(),
  mapping: mappingSchema.nullable(),
  keepNames: z.boolean(),
  lastPostAt: instant.nullable(),
  importId: z.number(),
  counts: importCounts,
  ...connectionStatusSchema.shape,
});

export const sourceAction = z.enum(['pause', 'resume', 'fetch', 'reread']);
export type SourceAction = z.output<typeof sourceAction>;
