import { z } from 'zod';
import { throwNotFound } from '../../../common/errors.ts';
import { DAY_MS } from '../../../common/time.ts';
import { sumValues } from '../../../workers/algorithms/math/matrix.ts';
import { hashAuthor } from '../../corpus/posts/expressions.ts';
import { isIn, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { instant } from '../../platform/http/schemas.ts';
import { findDistinctivePhrases, phrase } from '../phrases/distinctive-phrases.ts';
import { samplePosts } from '../phrases/sample-posts.ts';
import { computeBucketEdges, getBucketBounds, parseGranularity } from '../trends/buckets.ts';
import { resolveScope } from './scope.ts';
import { getAuthorNames, listStanceTags, stanceTag } from './stance-tags.ts';

const QUARTER_HOUR_MS = 900_000;
const POSTS_PER_GROUP = 150;

/** Returns the phrases that `author` uses more often than other authors in `topicIds`. */
async function getTypicalPhrases(db: Reader, author: string, topicIds: number[]) {
  const groups = {
    byAuthor: sql`tp.author_hash = ${hashAuthor(author)}`,
    byOthers: sql`tp.author_hash IS DISTINCT FROM ${hashAuthor(author)}`,
  };
  const inTopics = isIn(sql`tp.topic_id`, topicIds);
  const { byAuthor, byOthers } = await samplePosts(db, inTopics, groups, POSTS_PER_GROUP);
  return { sampled: byAuthor.sampled, phrases: findDistinctivePhrases(byAuthor, [byOthers]) };
}

/** Covers only posts in topics. It contains no estimate of the author's attributes. */
export const profile = z.object({
  author: z.string(),
  authorName: z.string().nullable(),
  timeZone: z.string(),
  posts: z.number(),
  engagement: z.number(),
  firstAt: instant,
  lastAt: instant,
  topics: z.array(stanceTag),
  every: z.string(),
  activity: z.array(z.object({ t: instant, end: instant, posts: z.number() })),
  /** Post counts by hour of the day, from 0 to 23, excluding date-only posts. */
  hours: z.array(z.number()),
  typical: z.object({ sampled: z.number(), phrases: z.array(phrase) }),
});

interface Slot {
  first: number;
  last: number;
  hour: number | null;
  posts: number;
  engagement: number;
}

export async function getProfile(db: Reader, author: string): Promise<z.input<typeof profile>> {
  const { topics, condition } = await resolveScope(db, { author });
  const [tags, names] = await Promise.all([
    listStanceTags(db, condition),
    getAuthorNames(db, [hashAuthor(author)]),
  ]);
  const topicIds = tags.map(({ topicId }) => topicId);
  const timeZone = topics.find(({ id }) => id === topicIds[0])?.timeZone ?? 'UTC';
  // Every UTC offset is a multiple of 15 minutes, so no slot crosses an hour or a day.
  const slots = await db.all<Slot>(sql`
    SELECT min(posted_at) AS first, max(posted_at) AS last, count(*) AS posts,
      sum(engagement) AS engagement,
      CASE WHEN NOT date_only THEN hour(timezone(${timeZone}, to_timestamp(first // 1000))) END AS hour
    FROM (SELECT DISTINCT post_id, posted_at, date_only, engagement
          FROM topic_posts AS tp WHERE ${condition})
    GROUP BY posted_at // ${QUARTER_HOUR_MS}, date_only ORDER BY first`);
  if (!slots[0]) throwNotFound({ en: 'author', zh: '作者' });

  const firstAt = slots[0].first;
  const lastAt = slots.reduce((last, slot) => Math.max(last, slot.last), firstAt);
  const spanDays = (lastAt - firstAt) / DAY_MS;
  const every = spanDays < 120 ? '1d' : spanDays < 730 ? '1w' : '1mo';
  const edges = computeBucketEdges(firstAt, lastAt + 1, parseGranularity(every), timeZone);
  const activity = edges
    .slice(1)
    .map((_, index) => ({ ...getBucketBounds(edges, index), posts: 0 }));
  const hours = new Array<number>(24).fill(0);
  for (const { first, hour, posts } of slots) {
    const bucket = activity.find(({ end }) => first < end);
    if (bucket) bucket.posts += posts;
    if (hour !== null) (hours[hour] as number) += posts;
  }
  return {
    author,
    authorName: names.get(author) ?? null,
    timeZone,
    posts: sumValues(slots.map((slot) => slot.posts)),
    engagement: sumValues(slots.map((slot) => slot.engagement)),
    firstAt,
    lastAt,
    topics: tags,
    typical: await getTypicalPhrases(db, author, topicIds),
    every,
    activity,
    hours,
  };
}
