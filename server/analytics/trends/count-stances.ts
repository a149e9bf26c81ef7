/** Counts and shares by bucket, optionally weighted by author, engagement or distinct text. */

import type { z } from 'zod';
import {
  mapStances,
  type PerStance,
  type Stance,
  sumStanceCounts,
} from '../../../common/stances.ts';
import { createRange } from '../../../workers/algorithms/math/matrix.ts';
import { computeWilsonInterval } from '../../../workers/algorithms/math/wilson.ts';
import { joinConditions, type Sql, sql, toSqlTable } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { getBucketBounds } from './buckets.ts';
import type { stanceAggregate, WeightingOptions } from './schema.ts';
import { aggregateWeightedStances, type BucketedPosts } from './weighted-stances.ts';

export type StanceAggregate = Omit<z.input<typeof stanceAggregate>, 'interval'>;

type BucketCounts = PerStance & { bucket: number; pending: number; unjudged: number };

const computeGcd = (a: number, b: number): number => (b ? computeGcd(b, a % b) : a);

/**
 * Selects the rows of `topic_posts AS tp` that meet `condition` within `edges`, with their
 * `bucket`. Time is divided into equal slots that a small table maps to buckets, which is many
 * times faster than converting each row to the time zone.
 */
export function selectBucketedPosts(condition: Sql, edges: number[]): Sql {
  const first = edges[0] ?? 0;
  const slotMs = edges.reduce((size, edge) => computeGcd(size, edge - first), 0) || 1;
  const countSlots = (edge: number) => (edge - first) / slotMs;
  const inRange = joinConditions(
    condition,
    sql`tp.posted_at >= ${first} AND tp.posted_at < ${edges.at(-1) ?? 0}`,
  );
  const rowSlot = sql`(tp.posted_at - ${first}) // ${slotMs}`;
  if (edges.every((edge, index) => countSlots(edge) === index)) {
    return sql`(SELECT tp.*, ${rowSlot} AS bucket FROM topic_posts AS tp WHERE ${inRange})`;
  }
  const spans = createRange(edges.length - 1).map((bucket) => {
    const [low, high] = edges.slice(bucket, bucket + 2).map(countSlots);
    return { bucket, low, high };
  });
  return sql`(
    SELECT tp.*, bucket FROM topic_posts AS tp
    JOIN (SELECT bucket, unnest(range(low, high)) AS slot
          FROM ${toSqlTable(spans, { bucket: 'INTEGER', low: 'BIGINT', high: 'BIGINT' })})
      ON slot = ${rowSlot}
    WHERE ${inRange})`;
}

/** Recomputes the shares of `aggregates`, one per bucket of `view`, under `weighting`. */
export async function applyWeighting(
  db: Reader,
  view: BucketedPosts,
  aggregates: StanceAggregate[],
  weighting: WeightingOptions,
): Promise<StanceAggregate[]> {
  if (!weighting.distinct && (weighting.countBy ?? 'posts') === 'posts') return aggregates;
  const postCount = aggregates.reduce((sum, { counts }) => sum + sumStanceCounts(counts), 0);
  const weightsByBucket = await aggregateWeightedStances(db, view, postCount, weighting);
  return aggregates.map((aggregate, bucket) => {
    const weights = weightsByBucket.get(bucket);
    return weights ? { ...aggregate, ...computeShares(weights, weights.squares) } : aggregate;
  });
}

function computeShares(weights: PerStance, squares = sumStanceCounts(weights)) {
  const sum = sumStanceCounts(weights);
  return {
    shares: sum ? mapStances((stance) => weights[stance] / sum) : null,
    sampleSize: sum ? Math.round(sum ** 2 / squares) : 0,
  };
}

function createAggregate(getCount: (key: Stance | 'pending' | 'unjudged') => number) {
  const counts = mapStances(getCount);
  const [pending, unjudged] = [getCount('pending'), getCount('unjudged')];
  return { counts, pending, unjudged, ...computeShares(counts) };
}

/** The shares of the sum count posts, because an author or a text can be in several buckets. */
export function sumAggregates(aggregates: StanceAggregate[]): StanceAggregate {
  const rows = aggregates.map(({ counts, pending, unjudged }) => ({
    ...counts,
    pending,
    unjudged,
  }));
  return createAggregate((key) => rows.reduce((sum, row) => sum + row[key], 0));
}

/** Returns an aggregate for each of the first `bucketCount` buckets of `view`. */
export async function aggregateBucketedPosts(
  db: Reader,
  view: BucketedPosts,
  bucketCount: number,
  weighting: WeightingOptions,
): Promise<StanceAggregate[]> {
  const rows = await db.all<BucketCounts>(sql`
    SELECT bucket,
      coalesce(sum(n) FILTER (stance = 1), 0) AS favor,
      coalesce(sum(n) FILTER (stance = 0), 0) AS neutral,
      coalesce(sum(n) FILTER (stance = -1), 0) AS against,
      coalesce(sum(n) FILTER (stance IS NULL AND status = 'pending'), 0) AS pending,
      coalesce(sum(n) FILTER (stance IS NULL AND status <> 'pending'), 0) AS unjudged
    FROM (SELECT bucket, stance, status, count(*) AS n FROM ${view.rows} GROUP BY ALL)
    GROUP BY bucket`);
  const countsByBucket = new Map(rows.map((row) => [row.bucket, row]));
  const aggregates = createRange(bucketCount).map((bucket) =>
    createAggregate((key) => countsByBucket.get(bucket)?.[key] ?? 0),
  );
  return applyWeighting(db, view, aggregates, weighting);
}

/** Aggregates, per bucket, the rows of `topic_posts AS tp` that meet `condition`. */
export function countStances(
  db: Reader,
  condition: Sql,
  edges: number[],
  weighting: WeightingOptions = {},
) {
  const view = { rows: selectBucketedPosts(condition, edges), edges };
  return aggregateBucketedPosts(db, view, edges.length - 1, weighting);
}

export function computeShareIntervals({ shares, sampleSize }: StanceAggregate) {
  if (!shares) return null;
  return {
    low: mapStances((stance) => computeWilsonInterval(shares[stance], sampleSize).low),
    high: mapStances((stance) => computeWilsonInterval(shares[stance], sampleSize).high),
  };
}

/** Adds the bounds of the bucket at `index` in `edges`, and the 95% intervals of its shares. */
export function toPeriodAggregate(aggregate: StanceAggregate, edges: number[], index = 0) {
  const interval = computeShareIntervals(aggregate);
  return { ...getBucketBounds(edges, index), ...aggregate, interval };
}
