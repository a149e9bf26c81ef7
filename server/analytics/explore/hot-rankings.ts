import { z } from 'zod';
import { STANCES } from '../../../common/stances.ts';
import { ENGAGEMENT } from '../../corpus/posts/expressions.ts';
import { queryIdSet } from '../../corpus/posts/id-set.ts';
import {
  type ListedPost,
  ORDERS,
  type PostKey,
  post,
  readPosts,
} from '../../corpus/posts/list-posts.ts';
import { isIn, joinConditions, type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { type Scope, scopedFilter } from './scope.ts';
import { getAuthorNames, listStanceTags, stanceTag } from './stance-tags.ts';

export const hotQuery = scopedFilter.extend({
  limit: z.coerce.number().int().min(1).max(500).default(50),
});

export const hotPost = post.extend({
  /** The post's stance in its other topics. */
  alsoIn: z.array(z.object({ topicId: z.number(), stance: z.enum(STANCES).nullable() })),
});

/** Returns the posts with the highest engagement. A post in several topics is listed once. */
export async function getHotPosts(db: Reader, { topics, condition }: Scope, limit: number) {
  const keys = await db.all<PostKey>(sql`
    FROM (SELECT post_id, topic_id, engagement FROM topic_posts AS tp WHERE ${condition}
          ORDER BY ${ORDERS.engagement} LIMIT ${limit * topics.length}) AS tp
    SELECT post_id AS id, topic_id AS topicId
    QUALIFY dense_rank() OVER (ORDER BY engagement DESC, post_id DESC) <= ${limit}
    ORDER BY ${ORDERS.engagement}`);
  const rowsByPost = Map.groupBy(await readPosts(db, keys), ({ id }) => id);
  return Array.from(rowsByPost.values(), ([first, ...others]) => ({
    ...(first as ListedPost),
    alsoIn: others.map(({ topicId, stance }) => ({ topicId, stance })),
  }));
}

export const hotAuthor = z.object({
  author: z.string(),
  authorName: z.string().nullable(),
  posts: z.number(),
  engagement: z.number(),
  topics: z.array(stanceTag),
});

async function selectDistinctPosts(db: Reader, condition: Sql): Promise<Sql> {
  const postIds = sql`SELECT post_id FROM topic_posts AS tp WHERE ${condition}`;
  const isListed = await queryIdSet(db, postIds);
  return sql`SELECT author_hash, ${ENGAGEMENT} AS engagement FROM posts WHERE ${isListed(sql`id`)}`;
}

/** Returns the authors with the highest total engagement. A post in several topics counts once. */
export async function getHotAuthors(db: Reader, { topics, condition }: Scope, limit: number) {
  const posts =
    topics.length > 1
      ? await selectDistinctPosts(db, condition)
      : sql`SELECT author_hash, engagement FROM topic_posts AS tp WHERE ${condition}`;
  const topAuthors = await db.all<{ hash: string; posts: number; engagement: number }>(sql`
    SELECT author_hash::VARCHAR AS hash, posts, engagement FROM (
      SELECT author_hash, count(*) AS posts, sum(engagement) AS engagement
      FROM (${posts}) WHERE author_hash IS NOT NULL GROUP BY author_hash
      ORDER BY engagement DESC, posts DESC, author_hash LIMIT ${limit})`);
  const hashes = topAuthors.map(({ hash }) => sql`${hash}::UBIGINT`);
  const [tags, names] = await Promise.all([
    listStanceTags(db, joinConditions(condition, isIn(sql`tp.author_hash`, hashes))),
    getAuthorNames(db, hashes),
  ]);
  return topAuthors.flatMap(({ hash, ...totals }) => {
    const topics = tags.filter((tag) => tag.hash === hash);
    const author = topics[0]?.author;
    return author ? { ...totals, author, authorName: names.get(author) ?? null, topics } : [];
  });
}
