/** Derives the trend chart's data from the trend and forecast responses. */

import type { ReactNode } from 'react';
import { type PerStance, STANCES, sumStanceCounts } from '../../../common/stances.ts';
import type { TrendQuery } from '../../../server/analytics/trends/schema.ts';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import type { Topic } from '../../components/context.ts';

export type Trend = ResponseBody<'GET /api/topics/:id/trend'>;
export type Bucket = Trend['buckets'][number];

/** `trend` has at least one bucket. */
export interface TrendView {
  topic: Topic;
  query: TrendQuery;
  trend: Trend;
}

/** Shares corrected by the review sample. A bucket that is omitted keeps the model's shares. */
export interface CorrectedEstimate {
  /** Describes the displayed estimate, in place of the `unchecked` message. */
  note?: ReactNode;
  buckets: Pick<Bucket, 't' | 'shares' | 'interval'>[];
  /** Added to the forecast, which is computed from the model's shares. It sums to 0. */
  forecastShift?: PerStance;
}

export type Forecast = ResponseBody<'GET /api/topics/:id/forecast'>;
export type ForecastPoint = Forecast['points'][number];

/** A position on the time axis. If `start` is in the past, it can have a bucket and a forecast. */
export interface TrendPoint extends Pick<Bucket, 't' | 'end' | 'offset'> {
  bucket?: Bucket;
  forecast?: ForecastPoint;
}

export const countBucketPosts = (bucket: Bucket) =>
  sumStanceCounts(bucket.counts) + bucket.pending + bucket.unjudged;
export const isPartial = (bucket: Bucket) => bucket.unfinished || bucket.pending > 0;
export const hasPosts = (trend: Trend) => trend.buckets.some(countBucketPosts);

export const formatOffset = (offset: number) => (offset > 0 ? `+${offset}` : `−${-offset}`);

/** Adds `shift` to the shares, renormalizes them, and moves each interval with its share. */
function shiftForecast(point: ForecastPoint, shift: PerStance): ForecastPoint {
  const clamp = (share: number) => Math.min(1, Math.max(0, share));
  const sum = STANCES.reduce((sum, stance) => sum + clamp(point[stance] + shift[stance]), 0);
  const shifted = structuredClone(point);
  for (const stance of STANCES) {
    shifted[stance] = clamp(point[stance] + shift[stance]) / sum;
    for (const end of [shifted.low, shifted.high]) {
      end[stance] = clamp(end[stance] + shifted[stance] - point[stance]);
    }
  }
  return shifted;
}

export function buildTrendPoints(
  trend: Trend,
  forecast?: Forecast,
  { buckets, forecastShift }: CorrectedEstimate = { buckets: [] },
): TrendPoint[] {
  const correctedByTime = new Map(buckets.map((bucket) => [bucket.t, bucket]));
  const points = new Map<string, TrendPoint>();
  for (const bucket of trend.buckets) {
    const { t, end, offset } = bucket;
    const { shares, interval } = correctedByTime.get(t) ?? bucket;
    points.set(t, { t, end, offset, bucket: { ...bucket, shares, interval } });
  }
  // The two responses arrive separately, and new posts may have changed `start` between them.
  const forecastPoints = forecast?.points[0]?.t === trend.start ? forecast.points : [];
  for (const point of forecastPoints) {
    const { t, end, offset } = point;
    points.set(t, {
      t,
      end,
      offset,
      ...points.get(t),
      forecast: forecastShift ? shiftForecast(point, forecastShift) : point,
    });
  }
  return [...points.values()].sort((a, b) => a.offset - b.offset);
}

/** Finds the point that starts at `t`, or else the latest historical point with data. */
export function findSelectedIndex(points: TrendPoint[], t: string | null): number {
  const candidates = [
    points.findIndex((point) => point.t === t),
    points.findLastIndex(({ bucket, offset }) => bucket?.shares && offset < 0),
    points.findLastIndex(({ bucket }) => bucket && countBucketPosts(bucket)),
  ];
  return candidates.find((index) => index >= 0) ?? 0;
}

export interface ShareEstimate {
  kind: 'forecast' | 'actual';
  shares: PerStance;
  interval: Bucket['interval'];
}

/** Returns the forecast first, then the observed shares. */
export function getShareEstimates({ bucket, forecast }: TrendPoint): ShareEstimate[] {
  const estimates: ShareEstimate[] = [];
  if (forecast) estimates.push({ kind: 'forecast', shares: forecast, interval: forecast });
  if (bucket?.shares) {
    estimates.push({ kind: 'actual', shares: bucket.shares, interval: bucket.interval });
  }
  return estimates;
}

/** Returns the filter for a bucket's posts. `query` may truncate the first and last bucket. */
export function buildBucketFilter(
  { t, end }: TrendPoint,
  { query, trend: { buckets } }: TrendView,
) {
  return {
    from: (t === buckets[0]?.t && query.from) || t,
    to: (t === buckets.at(-1)?.t && query.to) || end,
    sources: query.sources,
    reposts: query.reposts,
  };
}
