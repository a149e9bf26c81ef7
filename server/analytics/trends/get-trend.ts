import { AppError } from '../../../common/errors.ts';
import { buildTopicCondition, parseRangeEnd, parseRangeStart } from '../../corpus/posts/filter.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { joinConditions, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import {
  type BucketInterval,
  computeBucketEdges,
  getBucketEnd,
  getBucketStart,
  isSubDaily,
  MAX_BUCKETS,
  parseGranularity,
} from './buckets.ts';
import { countStances, toPeriodAggregate } from './count-stances.ts';
import type { Trend, TrendQuery } from './schema.ts';
import { getTimeExtent, hasTimes, selectGranularity } from './time-extent.ts';

export type TrendRange = NonNullable<Awaited<ReturnType<typeof resolveTrendRange>>>;

const NO_TIMES = {
  en: 'These posts have dates but no times. Choose a day or longer.',
  zh: '这些帖子只有日期没有时间，请选择一天或更粗的粒度。',
};

/** A sub-daily `interval` excludes date-only posts, which cannot be assigned to a bucket. */
export function buildTrendCondition(topic: Topic, query: TrendQuery, interval: BucketInterval) {
  const hasTime = isSubDaily(interval) && sql`NOT tp.date_only`;
  return joinConditions(buildTopicCondition(topic, query), hasTime);
}

/** Fills in the range, granularity and forecast start that `query` omits. Undefined if no posts. */
export async function resolveTrendRange(db: Reader, topic: Topic, query: TrendQuery) {
  const zone = topic.timeZone;
  const extent = await getTimeExtent(db, buildTopicCondition(topic, query));
  if (!extent) return undefined;

  const first = query.from ? parseRangeStart(query.from, zone) : extent.trimmedStartTime;
  const to = query.to ? parseRangeEnd(query.to, zone) : extent.last + 1;
  const granularity = query.every ?? selectGranularity(extent, to - first);
  const interval = parseGranularity(granularity);
  if (isSubDaily(interval) && !hasTimes(extent)) throw new AppError(NO_TIMES, { field: 'every' });

  // By default, the forecast starts after the last complete bucket that has posts.
  const dataEnd = getBucketEnd(extent.last, interval, zone);
  const requestedStart = query.start
    ? parseRangeStart(query.start, zone)
    : Math.min(dataEnd, query.to ? to : dataEnd);
  const start = getBucketStart(Math.min(requestedStart, Date.now()), interval, zone);

  // For a fine granularity and a long history, the default range is a window around `start`.
  const maxSpanMs = (MAX_BUCKETS / 5) * interval.ms;
  return {
    extent,
    granularity,
    interval,
    start,
    from: query.from ? first : Math.max(first, Math.min(start, to) - maxSpanMs),
    to: query.to ? to : Math.min(to, Math.max(start, first) + maxSpanMs),
  };
}

/** Returns the index of the forecast start in `edges`, extrapolated if it lies outside them. */
function findStartIndex(edges: number[], { start, interval }: TrendRange): number {
  const [first, last] = [edges[0] as number, edges.at(-1) as number];
  if (start < first) return -Math.round((first - start) / interval.ms);
  if (start > last) return edges.length - 1 + Math.round((start - last) / interval.ms);
  return edges.indexOf(start);
}

export async function getTrend(db: Reader, topic: Topic, query: TrendQuery): Promise<Trend> {
  const { timeZone } = topic;
  const range = await resolveTrendRange(db, topic, query);
  if (!range) {
    const every = query.every ?? '1d';
    return { every, timeZone, start: null, hasTimes: true, withoutTime: 0, buckets: [] };
  }
  const { granularity, interval, extent, start } = range;
  const edges = computeBucketEdges(range.from, range.to, interval, timeZone);
  const condition = buildTrendCondition(topic, query, interval);
  const aggregates = await countStances(db, condition, edges, query);
  const startIndex = findStartIndex(edges, range);
  const completeFrom = query.from ? range.from : 0;
  const completeUntil = Math.min(Date.now(), query.to ? range.to : Number.POSITIVE_INFINITY);
  return {
    every: granularity,
    timeZone,
    start,
    hasTimes: hasTimes(extent),
    withoutTime: isSubDaily(interval) ? extent.dateOnly : 0,
    buckets: aggregates.map((aggregate, bucketIndex) => {
      const bucket = toPeriodAggregate(aggregate, edges, bucketIndex);
      const offset = bucketIndex - startIndex + (bucketIndex < startIndex ? 0 : 1);
      return {
        ...bucket,
        offset,
        unfinished: bucket.t < completeFrom || bucket.end > completeUntil,
      };
    }),
  };
}
