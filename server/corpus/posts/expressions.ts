import { type Sql, sql } from '../../platform/database/sql.ts';

/** The `author_hash` of a pseudonym. It is stored, and `hash` may change with DuckDB's version. */
export const hashAuthor = (author: Sql | string): Sql => sql`md5_number_lower(${author})`;

/** Groups `topic_posts` by author. A post with an unknown author forms its own group. */
export const AUTHOR_GROUP_KEY = sql`coalesce(author_hash, hash(post_id))`;

/** A post's engagement. A comment takes more effort than a like, and a repost spreads the post. */
export const ENGAGEMENT = sql`(
  greatest(coalesce(posts.likes, 0), 0)
  + 2 * coalesce(posts.comments, 0)
  + 3 * coalesce(posts.reposts, 0))`;
