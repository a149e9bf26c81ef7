import { z } from 'zod';
import { dateOrTime, filter } from '../../corpus/posts/filter.ts';
import { instant, perStance, refineText } from '../../platform/http/schemas.ts';
import { isGranularity } from './buckets.ts';

export const granularity = refineText(z.string(), isGranularity, {
  en: 'Use a granularity such as 10m, 1h, 6h, 1d, 1w or 1mo.',
  zh: '请使用 10m、1h、6h、1d、1w、1mo 这样的粒度。',
});

export const weightingOptions = z
  .object({
    countBy: z.enum(['posts', 'authors', 'engagement']),
    distinct: z.stringbool().describe('true counts copies of one text once in a bucket.'),
  })
  .partial();
export type WeightingOptions = z.output<typeof weightingOptions>;

/** Omitted parameters are derived from the data. */
export const trendQuery = filter.extend({
  ...weightingOptions.shape,
  every: granularity.optional(),
  start: dateOrTime
    .optional()
    .describe('The forecast start. It moves back to the edge of a bucket.'),
});
export type TrendQuery = z.output<typeof trendQuery>;

export const stanceAggregate = z.object({
  /** Post counts, regardless of `countBy` and `distinct`. */
  counts: perStance,
  /** Posts that are not scored yet. */
  pending: z.number(),
  /** Posts that have no scorable text, are in an unsupported language, or failed scoring. */
  unjudged: z.number(),
  /** Null when no post has a stance. */
  shares: perStance.nullable(),
  /** The number of posts or authors, or Kish's effective sample size for unequal weights. */
  sampleSize: z.number(),
  /** The 95% interval of each share, for sampling error only. */
  interval: z.object({ low: perStance, high: perStance }).nullable(),
});

export const periodAggregate = stanceAggregate.extend({ t: instant, end: instant });

export const bucketSpan = z.object({
  t: instant,
  end: instant,
  /** The index relative to the forecast start: -1 is the last bucket before it, 1 the next. */
  offset: z.number(),
});

const bucket = bucketSpan.extend({
  ...stanceAggregate.shape,
  /** The bucket ends in the future, or extends beyond the range. */
  unfinished: z.boolean(),
});

export const trend = z.object({
  every: z.string(),
  timeZone: z.string(),
  /** Null, with no buckets, when the range contains no post. */
  start: instant.nullable(),
  /** False when the posts have dates only, so that a day is the finest granularity. */
  hasTimes: z.boolean(),
  /** The number of date-only posts, which a sub-daily granularity excludes. */
  withoutTime: z.number(),
  buckets: z.array(bucket),
});
export type Trend = z.input<typeof trend>;
