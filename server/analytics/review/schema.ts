import { z } from 'zod';
import { MAX_SAMPLE_SIZE } from '../../../common/limits.ts';
import { mapStances, STANCES } from '../../../common/stances.ts';
import { target } from '../../corpus/topics/schema.ts';
import { id, idParams, instant, perStance } from '../../platform/http/schemas.ts';

/** A sample label is given blind to a randomly drawn post. Any other label is a correction. */
export const kind = z.enum(['correction', 'sample']);
export type LabelKind = z.output<typeof kind>;

export const labelParams = idParams.extend({ postId: id });

export const labelInput = z.object({
  stance: z.enum(STANCES),
  kind: kind.default('correction'),
  target: target.optional().describe('The label is refused if the topic now has another.'),
});

export const drawInput = z.object({
  size: z.number().int().min(1).max(MAX_SAMPLE_SIZE).default(200),
});

/** Omits the model's prediction, so that labelling is blind. */
export const blindPost = z.object({
  id: z.number(),
  text: z.string(),
  /** The text of the post that it replies to or reposts. */
  parentText: z.string().nullable(),
  postedAt: instant,
  dateOnly: z.boolean(),
});

const accuracy = z.object({ share: z.number(), low: z.number(), high: z.number() });

const estimate = z.object({
  shares: perStance,
  /** The 95% interval for sampling error, model error and its drift, and the number of posts. */
  interval: z.object({ low: perStance, high: perStance }),
  /** The share of the posts that were outside the sampling frame. */
  unsampled: z.number(),
});
export type CorrectedShares = z.input<typeof estimate>;

export const corrected = z.object({
  /** `unchecked`: too few sample labels. `filtered`: the correction does not apply to the query. */
  basis: z.enum(['corrected', 'unchecked', 'filtered']),
  labels: z.number(),
  /** The model's accuracy on the sample. */
  accuracy: accuracy.nullable(),
  overall: estimate.nullable(),
});
export type Corrected = z.input<typeof corrected>;

export const correctedTrend = corrected.extend({
  /** Only buckets that have scored posts. */
  buckets: z.array(estimate.extend({ t: instant, end: instant })),
});

const quality = z.object({ accuracy: z.number(), macroF1: z.number() });

export const adapter = z.object({
  adopted: z.boolean(),
  model: quality,
  adapter: quality,
  labels: z.number(),
  trainedAt: instant,
});

export const review = z.object({
  target: z.string(),
  corrections: z.number(),
  sample: z.object({ drawn: z.number(), labelled: z.number() }),
  /** The sample's confusion matrix, by labelled stance and then by predicted stance. */
  confusion: z.object(mapStances(() => perStance)),
  adapter: adapter.nullable(),
  /** Labels given for other wordings of the target, on posts that have none for this one. */
  earlier: z.array(z.object({ target: z.string(), labels: z.number() })),
});

export const imported = z.object({
  corrections: z.number(),
  sample: z.number(),
  /** This field and those below count skipped rows. */
  withoutStance: z.number(),
  otherTarget: z.number(),
  notInTopic: z.number(),
});
