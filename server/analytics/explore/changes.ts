import { z } from 'zod';
import { mapStances, STANCES, type Stance } from '../../../common/stances.ts';
import { filter } from '../../corpus/posts/filter.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { instant, perStance } from '../../platform/http/schemas.ts';
import { computeSignedRootGStatistic } from '../phrases/distinctive-phrases.ts';
import {
  computeShareIntervals,
  countStances,
  type StanceAggregate,
  toPeriodAggregate,
} from '../trends/count-stances.ts';
import { getTrend } from '../trends/get-trend.ts';
import { resolvePeriodPosts } from '../trends/period.ts';
import {
  periodAggregate,
  type Trend,
  type TrendQuery,
  trend,
  weightingOptions,
} from '../trends/schema.ts';

export const shift = z.object({ by: perStance, low: perStance, high: perStance }).nullable();

/** Returns each share's change with Newcombe's 95% interval, or null if either has no shares. */
export function computeShift(before: StanceAggregate, after: StanceAggregate) {
  const [a, b] = [before.shares, after.shares];
  const [aRange, bRange] = [before, after].map(computeShareIntervals);
  if (!a || !b || !aRange || !bRange) return null;
  const by = mapStances((stance) => b[stance] - a[stance]);
  const computeLow = (stance: Stance) =>
    by[stance] - Math.hypot(b[stance] - bRange.low[stance], aRange.high[stance] - a[stance]);
  const computeHigh = (stance: Stance) =>
    by[stance] + Math.hypot(bRange.high[stance] - b[stance], a[stance] - aRange.low[stance]);
  return { by, low: mapStances(computeLow), high: mapStances(computeHigh) };
}

export const changeQuery = filter.extend(weightingOptions.shape);

/** Null when the range is unbounded and contains no post. */
export const change = z.object({ before: periodAggregate, now: periodAggregate, shift }).nullable();

/** Compares a period's shares with those of the preceding period. */
export async function getChange(db: Reader, topic: Topic, query: z.output<typeof changeQuery>) {
  const period = await resolvePeriodPosts(db, topic, query);
  if (!period) return null;
  const aggregatePeriod = async (edges: number[]) => {
    const [aggregate] = await countStances(db, period.posts, edges, query);
    return toPeriodAggregate(aggregate as StanceAggregate, edges);
  };
  const [before, now] = await Promise.all([
    aggregatePeriod([period.before, period.from]),
    aggregatePeriod([period.from, period.to]),
  ]);
  return { before, now, shift: computeShift(before, now) };
}

const MAX_CHANGES = 5;

const significantChange = z.object({
  t: instant,
  end: instant,
  stance: z.enum(STANCES),
  by: z.number(),
});
export const trendWithChanges = trend.extend({ moves: z.array(significantChange) });

/** Returns an upper bound on the two-sided p-value of `z` (Mills' inequality). */
const estimatePValue = (z: number) => (Math.sqrt(2 / Math.PI) * Math.exp(-(z ** 2) / 2)) / z;

/**
 * Returns the significant changes between consecutive buckets, the strongest first. Many changes
 * are tested, so the 5% significance level is divided among them (Bonferroni).
 */
export function findSignificantChanges(buckets: Trend['buckets']) {
  const changes = buckets.flatMap(({ t, end, shares, sampleSize: size }, index) => {
    const { shares: oldShares, sampleSize: oldSize = 0 } = buckets[index - 1] ?? {};
    if (!shares || !oldShares) return [];
    return STANCES.map((stance) => {
      const [share, oldShare] = [shares[stance], oldShares[stance]];
      const zScore = computeSignedRootGStatistic(share * size, size, oldShare * oldSize, oldSize);
      return { t, end, stance, by: share - oldShare, strength: Math.abs(zScore) };
    });
  });
  return changes
    .filter(({ strength }) => changes.length * estimatePValue(strength) < 0.05)
    .sort((a, b) => b.strength - a.strength)
    .filter(({ t }, index, all) => all.findIndex((other) => other.t === t) === index)
    .slice(0, MAX_CHANGES);
}

export async function getSignificantChanges(db: Reader, topic: Topic, query: TrendQuery) {
  const trend = await getTrend(db, topic, query);
  return { ...trend, moves: findSignificantChanges(trend.buckets) };
}
