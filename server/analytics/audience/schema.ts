import { z } from 'zod';
import { ATTRIBUTES } from '../../../common/audience.ts';
import { mapStances } from '../../../common/stances.ts';
import { filter } from '../../corpus/posts/filter.ts';
import { instant, message, perStance, refineText } from '../../platform/http/schemas.ts';

export const FACTS = ['region', 'platform', 'verified', 'followers', 'activity'] as const;

export const audienceQuery = filter.pick({ from: true, to: true, sources: true, reposts: true });
export type AudienceQuery = z.output<typeof audienceQuery>;

const month = refineText(z.string(), (text) => /^(19|20)\d\d-(0[1-9]|1[0-2])$/.test(text), {
  en: 'Write a month such as 2024-03.',
  zh: '请填写月份，例如 2024-03。',
});

/** Strict: two filtered views could be subtracted to isolate authors, so filters are rejected. */
export const estimatesQuery = z.strictObject({
  month: month
    .optional()
    .describe("A calendar month in the topic's time zone. Without it, the whole topic."),
});

/** A share with its 95% interval. */
const share = z.object({ share: z.number(), low: z.number(), high: z.number() });
export type Share = z.output<typeof share>;

const facet = z.object({
  name: z.enum([...FACTS, ...ATTRIBUTES]),
  /** The number of authors per side for whom the facet is known. */
  sides: perStance,
  groups: z.array(
    z.object({
      name: z.string(),
      /** Null for an estimated group. */
      authors: z.number().nullable(),
      /** The group's share of each side. Null where the side is too small. */
      ofSide: z.object(mapStances(() => share.nullable())),
      /** Each side's share of the group. Null where the group is too small. */
      stance: z.object(mapStances(() => share)).nullable(),
    }),
  ),
});
export type Facet = z.output<typeof facet>;

export const audience = z.object({
  /** Authors by side. `neutral` includes those with no stance in more than half their posts. */
  sides: perStance,
  /** A large topic is sampled: 1 in `oneIn` of its authors is counted. */
  oneIn: z.number(),
  postsWithoutAuthor: z.number(),
  facets: z.array(facet),
});

export const estimates = z.object({
  /** `outdated`: the model was trained with a different encoder from the configured one. */
  model: z.enum(['none', 'outdated', 'ready']),
  /** The share of the authors that have no estimate yet. */
  waiting: z.number(),
  /** The months that the topic's posts span. */
  months: z.array(z.string()),
  facets: z.array(facet),
});

export type Estimates = z.input<typeof estimates>;

const members = z.object({ lr: z.number(), svm: z.number(), encoder: z.number() });

const scores = members.extend({
  majority: z.number(),
  ensemble: z.number(),
  weights: members,
  classes: z.record(z.string(), z.number()),
  usable: z.boolean(),
});

export const trainedModel = z.object({
  trainedAt: instant,
  origin: z.string(),
  encoder: z.string(),
  authors: z.number(),
  scores: z.partialRecord(z.enum(ATTRIBUTES), scores),
  inUse: z.boolean(),
});

const progress = z.object({ step: z.enum(['embedding', 'training']), share: z.number() });
export type Progress = z.output<typeof progress>;

export const training = z.object({
  running: progress.nullable(),
  failure: message.nullable(),
  /** Newest first. */
  models: z.array(trainedModel),
  /** The sources whose records declare their authors' gender. */
  sources: z.array(z.object({ id: z.number(), name: z.string(), authors: z.number() })),
});
