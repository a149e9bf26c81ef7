import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import type { Post } from '../posts/post.ts';
import { assignPostsToTopics, invalidateChangedScores, syncPostDetails } from './membership.ts';
import { propagateRepostText } from './repost-text.ts';
import { stagePosts } from './stage-posts.ts';

export interface Origin {
  sourceId: number;
  importId: number;
}

/**
 * Inserts new posts, updates stored ones and assigns both to topics. Returns the number inserted.
 * `onStaged` is called once the remaining work no longer occupies this thread.
 */
export async function storePosts(
  tx: Transaction,
  origin: Origin,
  posts: Post[],
  onStaged?: () => void,
): Promise<number> {
  await stagePosts(tx, posts, onStaged);
  const staged = await tx.one<{ existing: number; unseen: number; local: number }>(sql`
    SELECT count(post_id) AS existing, count(*) - count(post_id) AS unseen, count(fingerprint) AS local
    FROM incoming`);
  if (staged.existing) {
    await updateExistingPosts(tx);
    await addOrigins(tx, origin);
  }
  if (staged.unseen && staged.local) await resolveKeyCollisions(tx);
  if (staged.unseen) await insertNewPosts(tx, origin);
  return staged.unseen;
}

/** Another file of the source has used the same row numbers as ids. */
async function resolveKeyCollisions(tx: Transaction): Promise<void> {
  await tx.run(sql`
    UPDATE incoming SET key = fingerprint
    WHERE fingerprint IS NOT NULL AND key IN (SELECT key FROM posts SEMI JOIN incoming USING (key))`);
}

async function insertNewPosts(tx: Transaction, { sourceId, importId }: Origin): Promise<void> {
  const { lastId } = await tx.one<{ lastId: number }>(sql`SELECT nextval('post_ids') AS lastId`);
  await tx.run(sql`
    INSERT INTO posts BY NAME
    SELECT * EXCLUDE (post_id, is_truncated), ${sourceId} AS source_id FROM incoming WHERE post_id IS NULL`);
  const isNew = sql`id > ${lastId}`;
  await tx.run(sql`
    INSERT INTO origins SELECT id, ${importId}, ${sourceId}, false FROM posts WHERE ${isNew}`);
  await propagateRepostText(tx, lastId);
  await assignPostsToTopics(tx, isNew);
}

/** A post that is collected again gets its new counts, and its new text unless truncated. */
async function updateExistingPosts(tx: Transaction): Promise<void> {
  const hasNewCount = (count: Sql) =>
    sql`coalesce(incoming.${count}, posts.${count}) IS DISTINCT FROM posts.${count}`;
  await tx.run(sql`
    CREATE OR REPLACE TEMP TABLE recollected AS
    SELECT incoming.*, incoming.words IS DISTINCT FROM '' AND NOT is_truncated
                       AND incoming.words_hash <> posts.words_hash AS is_edited
    FROM incoming JOIN posts ON posts.id = post_id
    WHERE incoming.collected_at >= coalesce(counted_at, posts.collected_at)
      AND (is_edited OR ${hasNewCount(sql`likes`)} OR ${hasNewCount(sql`reposts`)}
           OR ${hasNewCount(sql`comments`)})`);
  const changed = await tx.run(sql`
    UPDATE posts SET counted_at = later.collected_at, likes = coalesce(later.likes, posts.likes),
                     reposts = coalesce(later.reposts, posts.reposts),
                     comments = coalesce(later.comments, posts.comments)
    FROM recollected AS later WHERE id = post_id`);
  if (!changed) return;
  const edited = await tx.run(sql`
    UPDATE posts
    SET text = later.text, folded = later.folded, words = later.words, words_hash = later.words_hash
    FROM recollected AS later WHERE id = post_id AND is_edited`);
  await syncPostDetails(tx, sql`id IN (SELECT post_id FROM recollected)`);
  if (!edited) return;
  const isEdited = sql`id IN (SELECT post_id FROM recollected WHERE is_edited)`;
  await invalidateChangedScores(tx, isEdited);
  await assignPostsToTopics(tx, isEdited);
}

async function addOrigins(tx: Transaction, { sourceId, importId }: Origin): Promise<void> {
  await tx.run(sql`
    CREATE OR REPLACE TEMP TABLE existing_origins AS
    SELECT post_id, bool_or(source_id = ${sourceId}) AS by_source,
           bool_or(import_id = ${importId}) AS by_import
    FROM origins SEMI JOIN incoming USING (post_id) GROUP BY post_id`);
  await tx.run(sql`
    INSERT INTO origins
    SELECT post_id, ${importId}, ${sourceId}, true FROM existing_origins WHERE NOT by_import`);
  const newToSource = sql`SELECT post_id FROM existing_origins WHERE NOT by_source`;
  if (await tx.first(sql`${newToSource} LIMIT 1`))
    await assignPostsToTopics(tx, sql`id IN (${newToSource})`);
}
