/** A reply is scored with the texts of its parent and of its thread's root. */

import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import { CLEAR_SCORE } from './scores.ts';

/** The posts that meet `condition`, and their replies at any depth. */
export function selectWithReplies(condition: Sql): Sql {
  return sql`
    WITH RECURSIVE thread AS (
      SELECT id, key, parent_key, is_repost, words_hash FROM posts WHERE ${condition}
      UNION
      SELECT posts.id, posts.key, posts.parent_key, posts.is_repost, posts.words_hash
      FROM thread JOIN posts ON posts.parent_key = thread.key
    ) FROM thread`;
}

/**
 * Descends `links` from the top of each subtree, whose stored context is still valid. A repost
 * without a comment has its original's text, and so takes its original's context.
 */
const LINKED_CONTEXTS = sql`
  WITH RECURSIVE contexts(post_id, parent_id, parent_hash, root_id, root_hash) AS (
    SELECT tops.id, parent_id, parent_hash, root_id, root_hash
    FROM (SELECT parent_id FROM links EXCEPT SELECT id FROM links WHERE parent_id IS NOT NULL)
      AS tops(id) LEFT JOIN reply_contexts ON post_id = tops.id
    UNION ALL
    SELECT id, if(is_copy, above.parent_id, links.parent_id),
           if(is_copy, above.parent_hash, links.parent_hash),
           coalesce(root_id, if(is_copy, NULL, links.parent_id)),
           coalesce(root_hash, if(is_copy, NULL, links.parent_hash))
    FROM contexts AS above JOIN links ON links.parent_id = above.post_id
  )
  SELECT *, md5_number_lower(concat(root_hash, ' ', parent_hash)) FROM contexts
  WHERE parent_id IS NOT NULL AND post_id IN (SELECT id FROM links)`;

/**
 * Recomputes the context of the posts that meet `condition` and of their replies, and clears the
 * scores whose context changed. Leaves those replies in the temporary table `links`.
 */
export async function updateReplyContexts(tx: Transaction, condition: Sql): Promise<void> {
  await tx.run(sql`
    CREATE OR REPLACE TEMP TABLE links AS
    SELECT DISTINCT ON (reply.id) reply.id, parent.id AS parent_id, parent.words_hash AS parent_hash,
           reply.is_repost AND reply.words_hash = parent.words_hash AS is_copy
    FROM (${selectWithReplies(condition)}) AS reply
    LEFT JOIN posts AS parent ON parent.key = reply.parent_key AND parent.id <> reply.id
    WHERE reply.parent_key IS NOT NULL ORDER BY reply.id, parent.id`);
  if (!(await tx.first(sql`FROM links LIMIT 1`))) return;
  await tx.run(sql`DELETE FROM reply_contexts WHERE post_id IN (SELECT id FROM links)`);
  await tx.run(sql`INSERT INTO reply_contexts ${LINKED_CONTEXTS}`);
  await tx.run(sql`
    UPDATE topic_posts SET context_hash = updated.context_hash, ${CLEAR_SCORE},
                           status = if(status = 'empty', status, 'pending')
    FROM (SELECT id, context_hash FROM links LEFT JOIN reply_contexts ON post_id = id) AS updated
    WHERE post_id = id AND topic_posts.context_hash IS DISTINCT FROM updated.context_hash`);
}
