import { z } from 'zod';
import { STANCES } from '../../../common/stances.ts';
import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { instant, perStance } from '../../platform/http/schemas.ts';
import { CONFIDENCE, STATUSES } from './filter.ts';
import { createIdSet } from './id-set.ts';

/** The only fields of a post that leave the server. */
export const post = z.object({
  id: z.number(),
  topicId: z.number(),
  externalId: z.string(),
  platform: z.string(),
  sourceId: z.number(),
  text: z.string(),
  author: z.string().nullable(),
  authorName: z.string().nullable(),
  url: z.string().nullable(),
  postedAt: instant,
  dateOnly: z.boolean(),
  collectedAt: instant,
  isRepost: z.boolean(),
  likes: z.number().nullable(),
  reposts: z.number().nullable(),
  comments: z.number().nullable(),
  engagement: z.number(),
  status: z.enum(STATUSES),
  stance: z.enum(STANCES).nullable(),
  decidedBy: z.enum(['model', 'adapter', 'analyst']).nullable(),
  probabilities: perStance.nullable(),
  model: z.string().nullable(),
});
export type ListedPost = z.input<typeof post>;

/** The columns of a `ListedPost`, from `topic_posts AS tp` joined to `posts`. */
export const POST_COLUMNS = sql`
  posts.id, tp.topic_id AS topicId, posts.external_id AS externalId, posts.platform,
  tp.source_id AS sourceId, posts.text, tp.author, posts.author_name AS authorName, posts.url,
  tp.posted_at AS postedAt, tp.date_only AS dateOnly, tp.collected_at AS collectedAt,
  tp.is_repost AS isRepost, posts.likes, posts.reposts, posts.comments, tp.engagement,
  tp.status, ['against', 'neutral', 'favor'][tp.stance + 2] AS stance,
  CASE WHEN tp.label_stance IS NOT NULL THEN 'analyst'
       WHEN tp.adapted_stance IS NOT NULL THEN 'adapter'
       WHEN tp.model_stance IS NOT NULL THEN 'model' END AS decidedBy,
  CASE WHEN tp.p_favor IS NOT NULL THEN {
    favor: round(tp.p_favor::DOUBLE, 6),
    neutral: round(tp.p_neutral::DOUBLE, 6),
    against: round(tp.p_against::DOUBLE, 6)} END AS probabilities,
  tp.model`;

export const order = z.enum(['newest', 'oldest', 'engagement', 'confident', 'unsure']);

export const ORDERS: Record<z.output<typeof order>, Sql> = {
  newest: sql`tp.posted_at DESC, tp.post_id DESC, tp.topic_id`,
  oldest: sql`tp.posted_at, tp.post_id, tp.topic_id`,
  engagement: sql`tp.engagement DESC, tp.post_id DESC, tp.topic_id`,
  confident: sql`${CONFIDENCE} DESC, tp.post_id DESC, tp.topic_id`,
  unsure: sql`${CONFIDENCE}, tp.post_id DESC, tp.topic_id`,
};

export const paging = z.object({
  order: order.default('newest'),
  limit: z.coerce.number().int().min(1).max(500).default(20),
  offset: z.coerce.number().int().min(0).max(100_000).default(0),
});

export interface PostKey {
  id: number;
  topicId: number;
}

/** Returns the posts for `keys`, in the same order. */
export async function readPosts(db: Reader, keys: PostKey[]): Promise<ListedPost[]> {
  const isRequested = createIdSet(keys.map(({ id }) => id));
  const posts = await db.all<ListedPost>(sql`
    SELECT ${POST_COLUMNS} FROM topic_posts AS tp JOIN posts ON posts.id = tp.post_id
    WHERE ${isRequested(sql`posts.id`)} AND ${isRequested(sql`tp.post_id`)}`);
  const byKey = new Map(posts.map((post) => [`${post.topicId} ${post.id}`, post]));
  return keys.flatMap(({ id, topicId }) => byKey.get(`${topicId} ${id}`) ?? []);
}

/** One page of the posts that meet a condition on `topic_posts AS tp`. */
export async function listPosts(
  db: Reader,
  condition: Sql,
  { order, limit, offset }: z.output<typeof paging>,
): Promise<ListedPost[]> {
  // The page is chosen first, so that only its texts are read.
  const page = await db.all<PostKey>(sql`
    SELECT post_id AS id, topic_id AS topicId FROM topic_posts AS tp WHERE ${condition}
    ORDER BY ${ORDERS[order]} LIMIT ${limit} OFFSET ${offset}`);
  return readPosts(db, page);
}

export async function countPosts(db: Reader, condition: Sql): Promise<number> {
  const query = sql`SELECT count(*) AS total FROM topic_posts AS tp WHERE ${condition}`;
  return (await db.one<{ total: number }>(query)).total;
}
