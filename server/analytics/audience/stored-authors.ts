import { joinAuthorTexts, MAX_CHARACTERS } from '../../../workers/algorithms/audience/passages.ts';
import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { MAX_AUTHORS } from './read-authors.ts';

export const MAX_POSTS_PER_AUTHOR = 100;

/** A condition on `posts`. A repost's text may be another author's. */
export const HAS_ORIGINAL_TEXT = sql`author IS NOT NULL AND NOT is_repost AND words IS DISTINCT FROM ''`;

type AuthorPosts = { author: string; oldestPost: number; posts: number; texts: string[] };

/** Returns the text of each author's oldest posts, from all topics and sources. */
export async function getAuthorTexts(db: Reader, authors: Sql) {
  const rows = await db.all<AuthorPosts>(sql`
    WITH oldest AS (
      SELECT unnest(min_by(id, (posted_at, id), ${MAX_POSTS_PER_AUTHOR})) AS id FROM posts
      WHERE ${HAS_ORIGINAL_TEXT} AND author IN (${authors}) GROUP BY author)
    SELECT author, arg_min(id, (posted_at, id)) AS oldestPost, count(*) AS posts,
           list(left(coalesce(words, text), ${MAX_CHARACTERS}) ORDER BY posted_at, id) AS texts
    FROM posts JOIN oldest USING (id) GROUP BY author ORDER BY author`);
  return rows.map(({ texts, ...row }) => ({ ...row, text: joinAuthorTexts(texts) }));
}

const HAS_DECLARED_GENDER = sql`${HAS_ORIGINAL_TEXT} AND declared_gender IS NOT NULL`;

export function listDeclaringSources(db: Reader) {
  return db.all<{ id: number; name: string; authors: number }>(sql`
    SELECT sources.id, name, count(DISTINCT author) AS authors
    FROM posts JOIN sources ON sources.id = source_id
    WHERE ${HAS_DECLARED_GENDER} GROUP BY ALL ORDER BY 1`);
}

/** Returns a source's authors with their declared gender. Pseudonyms sort randomly. */
export async function listDeclaringAuthors(db: Reader, sourceId: number) {
  const declared = sql`(
    SELECT author, arg_max(declared_gender, posted_at) AS gender FROM posts
    WHERE source_id = ${sourceId} AND ${HAS_DECLARED_GENDER}
    GROUP BY author ORDER BY author LIMIT ${MAX_AUTHORS})`;
  const rows = await db.all<{ author: string; gender: string }>(declared);
  const genders = new Map(rows.map(({ author, gender }) => [author, gender]));
  const authors = await getAuthorTexts(db, sql`SELECT author FROM ${declared}`);
  return authors.map(({ author, text }) => ({ text, gender: genders.get(author) }));
}
