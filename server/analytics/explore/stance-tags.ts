import { z } from 'zod';
import { type PerStance, STANCES, sumStanceCounts } from '../../../common/stances.ts';
import { isIn, type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { perStance } from '../../platform/http/schemas.ts';

/** An author's posts in one topic. `tag` is the stance of more than half of them, or `mixed`. */
export const stanceTag = z.object({
  topicId: z.number(),
  posts: z.number(),
  counts: perStance,
  tag: z.enum([...STANCES, 'mixed']).nullable(),
});

type AuthorStanceTag = z.input<typeof stanceTag> & { author: string; hash: string };

function getMajorityStance(counts: PerStance): AuthorStanceTag['tag'] {
  if (!sumStanceCounts(counts)) return null;
  return STANCES.find((stance) => counts[stance] > sumStanceCounts(counts) / 2) ?? 'mixed';
}

/** Tags each author and topic among the rows of `topic_posts AS tp` that meet `condition`. */
export async function listStanceTags(db: Reader, condition: Sql): Promise<AuthorStanceTag[]> {
  const rows = await db.all<Omit<AuthorStanceTag, 'tag'>>(sql`
    SELECT author, any_value(author_hash)::VARCHAR AS hash, topic_id AS topicId, count(*) AS posts, {
      favor: count(*) FILTER (stance = 1),
      neutral: count(*) FILTER (stance = 0),
      against: count(*) FILTER (stance = -1)} AS counts
    FROM topic_posts AS tp WHERE ${condition}
    GROUP BY author, topic_id ORDER BY posts DESC, topic_id`);
  return rows.map((row) => ({ ...row, tag: getMajorityStance(row.counts) }));
}

/** Returns the latest display name by pseudonym. Only sources that keep names provide one. */
export async function getAuthorNames(db: Reader, hashes: Sql[]): Promise<Map<string, string>> {
  const rows = await db.all<{ author: string; name: string }>(sql`
    SELECT author, arg_max(author_name, posted_at) AS name FROM posts
    WHERE author_name IS NOT NULL AND ${isIn(sql`author_hash`, hashes)} GROUP BY author`);
  return new Map(rows.map(({ author, name }) => [author, name]));
}
