import { z } from 'zod';
import { granularity } from '../../analytics/trends/schema.ts';
import { filter } from '../../corpus/posts/filter.ts';
import { mongoAddress } from '../../platform/connections/address.ts';
import { connectionStatusSchema } from '../../platform/connections/supervisor.ts';
import { createLocalizedIssue, id } from '../../platform/http/schemas.ts';

const settings = z.object({
  connection: mongoAddress.omit({ username: true, password: true }),
  content: z.enum(['posts', 'trend']).default('posts'),
  every: granularity.default('1d').describe("The trend table's granularity."),
  from: filter.shape.from,
  to: filter.shape.to,
  continuous: z.boolean().default(false).describe('true keeps the collection synchronized.'),
  maskMentions: z.boolean().default(true),
});
export type SinkSettings = z.output<typeof settings>;

export const sinkInput = settings
  .extend({ topicId: id, connection: mongoAddress })
  .refine(({ from, to }) => !from || !to || from.slice(0, 10) <= to.slice(0, 10), {
    path: ['to'],
    ...createLocalizedIssue({ en: 'The end is before the start.', zh: '结束日期早于开始日期。' }),
  });
export type SinkInput = z.output<typeof sinkInput>;

export const sink = settings.extend({
  id: z.number(),
  topicId: z.number(),
  hasLogin: z.boolean(),
  /** The number of this sink's documents in the collection. */
  documents: z.number(),
  ...connectionStatusSchema.shape,
});

export const action = z.enum(['pause', 'resume', 'send']);
export type SinkAction = z.output<typeof action>;
