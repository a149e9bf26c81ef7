import { DAY_MS, toZonedDateTime } from '../../../common/time.ts';
import {
  buildTopicCondition,
  type Filter,
  parseRangeEnd,
  parseRangeStart,
  resolveSearch,
  resolveSearchForAllDates,
} from '../../corpus/posts/filter.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { joinConditions, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { getBucketEnd, getBucketStart, parseGranularity } from './buckets.ts';
import { getTimeExtent, hasTimes } from './time-extent.ts';

/** `before` starts the preceding period of equal calendar length, as February is for March. */
export function createPeriod(from: number, to: number, zone: string) {
  const isAligned = (granularity: string) =>
    [from, to].every((time) => getBucketStart(time, parseGranularity(granularity), zone) === time);
  if (!isAligned('1d')) return { before: 2 * from - to, from, to };
  const [start, end] = [toZonedDateTime(from, zone), toZonedDateTime(to, zone)];
  const largestUnit = isAligned('1mo') ? 'month' : 'day';
  const length = start.toPlainDate().until(end.toPlainDate(), { largestUnit });
  return { before: start.subtract(length).startOfDay().epochMilliseconds, from, to };
}

/** Returns the range of `filter`, by default the later half of the posts' span, or undefined. */
export async function resolvePeriod(db: Reader, topic: Topic, filter: Filter) {
  const zone = topic.timeZone;
  let from = filter.from ? parseRangeStart(filter.from, zone) : undefined;
  let to = filter.to ? parseRangeEnd(filter.to, zone) : undefined;
  if (from === undefined || to === undefined) {
    const extent = await getTimeExtent(db, buildTopicCondition(topic, filter));
    if (!extent) return undefined;
    const isShort = hasTimes(extent) && extent.last - extent.trimmedStartTime < 4 * DAY_MS;
    const interval = parseGranularity(isShort ? '1h' : '1d');
    to ??= getBucketEnd(extent.last, interval, zone);
    from ??= getBucketStart(Math.floor((extent.trimmedStartTime + to) / 2), interval, zone);
  }
  return from < to ? createPeriod(from, to, zone) : undefined;
}

/** Returns the period of `filter`, and a condition for its posts and the preceding period's. */
export async function resolvePeriodPosts(db: Reader, topic: Topic, filter: Filter) {
  const searched = filter.from && filter.to ? filter : await resolveSearchForAllDates(db, filter);
  const period = await resolvePeriod(db, topic, searched);
  if (!period) return undefined;
  const [from, to] = [period.before, period.to].map((ms) => new Date(ms).toISOString());
  const posts = buildTopicCondition(topic, await resolveSearch(db, { ...searched, from, to }));
  // As in a trend, date-only posts cannot be assigned to part of a day.
  const isSubDaily = period.to - period.from < 0.9 * DAY_MS;
  return { ...period, posts: joinConditions(posts, isSubDaily && sql`NOT tp.date_only`) };
}
