import { DAY_MS } from '../../../common/time.ts';
import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { isSubDaily, parseGranularity } from './buckets.ts';

/** The granularities that the dashboard offers. */
const GRANULARITIES = ['10m', '30m', '1h', '2h', '6h', '12h', '1d', '1w', '1mo'] as const;

const MAX_DEFAULT_BUCKETS = 100;
const MIN_DEFAULT_BUCKETS = 12;
const MIN_POSTS_PER_BUCKET = 40;

export interface TimeExtent {
  first: number;
  last: number;
  /** The time of the first post, excluding outliers that long predate the rest. */
  trimmedStartTime: number;
  posts: number;
  /** The number of posts that have a date but no time. */
  dateOnly: number;
}

/** `condition` is on `topic_posts AS tp`. Returns undefined if no row meets it. */
export async function getTimeExtent(db: Reader, condition: Sql): Promise<TimeExtent | undefined> {
  const days = await db.all<Omit<TimeExtent, 'trimmedStartTime'>>(sql`
    SELECT min(posted_at) AS first, max(posted_at) AS last, count(*) AS posts,
           count_if(date_only) AS dateOnly
    FROM topic_posts AS tp WHERE ${condition} GROUP BY posted_at // ${DAY_MS} ORDER BY first`);
  const [first, last] = [days[0]?.first, days.at(-1)?.last];
  if (first === undefined || last === undefined) return undefined;
  const posts = days.reduce((sum, day) => sum + day.posts, 0);
  const dateOnly = days.reduce((sum, day) => sum + day.dateOnly, 0);

  // Collectors also save the years-old originals of reposts, so the oldest 2% may be trimmed.
  let cumulativePosts = 0;
  const percentileDay = days.find((day) => {
    cumulativePosts += day.posts;
    return cumulativePosts > 0.02 * posts;
  });
  const percentileTime = percentileDay?.first ?? first;
  const cutoff = percentileTime - (last - percentileTime) / 2;
  const trimmedStartTime = days.find((day) => day.last >= cutoff)?.first ?? first;
  return { first, last, trimmedStartTime, posts, dateOnly };
}

export const hasTimes = (extent: TimeExtent): boolean => extent.dateOnly < extent.posts;

/** Returns the finest granularity that has few enough buckets, with enough posts in each. */
export function selectGranularity(extent: TimeExtent, span: number): string {
  const hasManyDateOnly = extent.dateOnly > 0.1 * extent.posts;
  const countBuckets = (granularity: string) => span / parseGranularity(granularity).ms;
  const finest = GRANULARITIES.find((granularity, index) => {
    if (hasManyDateOnly && isSubDaily(parseGranularity(granularity))) return false;
    if (countBuckets(granularity) > MAX_DEFAULT_BUCKETS) return false;
    if (extent.posts / countBuckets(granularity) >= MIN_POSTS_PER_BUCKET) return true;
    return countBuckets(GRANULARITIES[index + 1] ?? granularity) < MIN_DEFAULT_BUCKETS;
  });
  return finest ?? '1mo';
}
