import { z } from 'zod';
import { instant, name, timeZone } from '../../platform/http/schemas.ts';

const sourceId = z.number().int().positive();

/** Which posts belong to a topic. Replies to them belong too. */
export const rule = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('keywords'),
    query: z.string().min(1).max(2000),
    sourceId: sourceId.optional(),
  }),
  z.object({ kind: z.literal('source'), sourceId }),
  z.object({
    kind: z.literal('column'),
    column: z.string().min(1).max(200),
    value: z.string().trim().min(1).max(200),
    sourceId: sourceId.optional(),
  }),
]);
export type Rule = z.output<typeof rule>;

export const target = z.string().trim().min(1).max(200);

export const topicInput = z.object({ name, target, timeZone, rule });
export type TopicInput = z.output<typeof topicInput>;

/** A paused topic receives posts but scores none. An archived one does neither. */
const topicState = z.enum(['active', 'paused', 'archived']);
export const topicChange = topicInput.extend({ state: topicState }).partial();
export type TopicChange = z.output<typeof topicChange>;

export const topic = topicInput.extend({
  id: z.number(),
  state: topicState,
  model: z.string(),
  createdAt: instant,
});
export type Topic = z.input<typeof topic> & { revision: number };

export const listedTopic = topic.extend({
  /** It shows an earlier model's scores until the server's model has rescored every post. */
  outdated: z.boolean(),
  /** It holds sample posts. */
  synthetic: z.boolean(),
});
