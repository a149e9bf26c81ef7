import { z } from 'zod';
import { mappingSchema } from '../../corpus/sources/mapping.ts';
import { id, instant, message, name, timeZone } from '../../platform/http/schemas.ts';
import { previewSchema } from '../mapping/preview.ts';

export const uploadParams = z.object({ id: z.uuid() });
export const fileName = z.string().trim().min(1).max(255);

export const readSettingsSchema = z.object({
  sourceId: id.optional().describe('A source of files to add to. By default, a new one.'),
  timeZone: timeZone.optional().describe("For times without an offset. By default, the source's."),
  mapping: mappingSchema.optional().describe('By default, the last one for these headings.'),
});
export type ReadSettings = z.output<typeof readSettingsSchema>;

export const importInput = readSettingsSchema.extend({
  uploadId: z.uuid(),
  sourceName: name.optional().describe("A new source's name. By default, the file's."),
  keepNames: z.boolean().optional().describe('Admins: keep display names and post links.'),
});
export type ImportInput = z.output<typeof importInput>;

export const uploadPreview = previewSchema.extend({
  /** The part of `mapping` that a user set, now or for an earlier file with these headings. */
  chosen: mappingSchema.nullable(),
});

/** Every row is counted once: read = new + duplicate + skipped + rejected. */
export const importCounts = z.object({
  read: z.number(),
  new: z.number(),
  duplicate: z.number(),
  skipped: z.number(),
  rejected: z.number(),
});

export const importRecord = z.object({
  id: z.number(),
  sourceId: z.number(),
  sourceName: z.string(),
  name: z.string(),
  state: z.enum(['running', 'done', 'failed', 'live']),
  failure: message.nullable(),
  format: z.string().nullable(),
  progress: z.number().optional().describe('The share of the file that is read, while it runs.'),
  ...importCounts.shape,
  createdAt: instant,
});
export type ImportRecord = z.output<typeof importRecord>;

export const listedSource = z.object({
  id: z.number(),
  name: z.string(),
  kind: z.string(),
  timeZone: z.string().nullable(),
  keepNames: z.boolean(),
  posts: z.number(),
  newestPostAt: instant.nullable(),
});
export type ListedSource = z.output<typeof listedSource>;

export const sourceColumn = z.object({
  column: z.string(),
  distinct: z.number(),
  values: z.array(z.object({ value: z.string(), posts: z.number() })),
});

export const deletionResult = z.object({ deletedPosts: z.number() });
