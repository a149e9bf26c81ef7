import { deleteRelatedRows } from '../../platform/database/delete-related.ts';
import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import { listTopics } from '../topics/get-topics.ts';
import { rebuildTopicMembership, syncPostDetails } from './membership.ts';
import { updateReplyContexts } from './reply-contexts.ts';
import { clearPropagatedText } from './repost-text.ts';

/** Deletes the posts that meet `condition`, with all derived rows. Returns their number. */
export async function deletePosts(tx: Transaction, condition: Sql): Promise<number> {
  await tx.run(sql`
    CREATE OR REPLACE TEMP TABLE deleted_post_ids AS SELECT id, key FROM posts WHERE ${condition}`);
  const ids = sql`SELECT id FROM deleted_post_ids`;
  await deleteRelatedRows(tx, 'post_id', ids);
  const deletedCount = await tx.run(sql`DELETE FROM posts WHERE id IN (${ids})`);
  await updateReplyContexts(tx, sql`parent_key IN (SELECT key FROM deleted_post_ids)`);
  return deletedCount;
}

/** Deletes the `origins` that meet `condition`, and the posts that are left with none. */
async function deleteOrigins(tx: Transaction, condition: Sql): Promise<number> {
  await tx.run(sql`
    CREATE OR REPLACE TEMP TABLE affected_post_ids AS
    SELECT DISTINCT post_id FROM origins WHERE ${condition}`);
  if (!(await tx.run(sql`DELETE FROM origins WHERE ${condition}`))) return 0;
  const isOrphan = sql`id IN (FROM affected_post_ids EXCEPT SELECT post_id FROM origins)`;
  const deletedCount = await deletePosts(tx, isOrphan);
  // A post with other origins moves to the earliest, and loses the names that this source kept.
  await tx.run(sql`
    UPDATE posts SET source_id = remaining.source_id, author_name = NULL, url = NULL
    FROM (SELECT post_id, arg_min(source_id, import_id) AS source_id, list(source_id) AS sources
          FROM origins SEMI JOIN affected_post_ids USING (post_id) GROUP BY post_id) AS remaining
    WHERE id = post_id AND NOT list_contains(sources, posts.source_id)`);
  await syncPostDetails(tx, sql`id IN (FROM affected_post_ids)`);
  // Rules can name this source, and a reply can be in a topic only through a deleted post.
  for (const topic of await listTopics(tx, sql`state <> 'archived'`)) {
    await rebuildTopicMembership(tx, topic);
  }
  return deletedCount;
}

/** Deletes the posts that no other import contains. Returns their number. */
export function deleteImportedPosts(tx: Transaction, importId: number): Promise<number> {
  return deleteOrigins(tx, sql`import_id = ${importId}`);
}

/** Deletes a source, its rows in every table and the posts only it contains. Returns their number. */
export async function deleteSourceWithPosts(tx: Transaction, sourceId: number): Promise<number> {
  const deletedCount = await deleteOrigins(tx, sql`source_id = ${sourceId}`);
  await deleteRelatedRows(tx, 'source_id', sql`${sourceId}`);
  await tx.run(sql`DELETE FROM sources WHERE id = ${sourceId}`);
  return deletedCount;
}

/** Deletes an author's posts, the copies of their text in reposts, and their rows in every table. */
export async function deleteAuthorPosts(tx: Transaction, author: string): Promise<void> {
  await clearPropagatedText(tx, author);
  await deletePosts(tx, sql`author = ${author}`);
  await deleteRelatedRows(tx, 'author', sql`${author}`);
}
