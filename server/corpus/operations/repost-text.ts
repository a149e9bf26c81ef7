/** A repost without a comment is scored on a copy of the text that it reposts. */

import { sql } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import { invalidateChangedScores } from './membership.ts';

const MAX_REPOST_DEPTH = 10;

/** Copies the scoring text to reposts, where the repost or its original is after `lastOldId`. */
export async function propagateRepostText(tx: Transaction, lastOldId: number): Promise<void> {
  const isBare = sql`posts.is_repost AND posts.words = '' AND posts.parent_key IS NOT NULL`;
  if (!(await tx.first(sql`SELECT 1 FROM posts WHERE ${isBare} LIMIT 1`))) return;
  for (let depth = 0; depth < MAX_REPOST_DEPTH; depth++) {
    const isAffected = depth ? sql`true` : sql`greatest(posts.id, parent.id) > ${lastOldId}`;
    await tx.run(sql`
      CREATE OR REPLACE TEMP TABLE reposts_to_update AS
      SELECT posts.id, parent.id AS parent_id
      FROM posts JOIN posts AS parent ON parent.key = posts.parent_key
      WHERE ${isBare} AND parent.words IS DISTINCT FROM '' AND ${isAffected}`);
    const changed = await tx.run(sql`
      UPDATE posts SET words = coalesce(parent.words, parent.text), words_hash = parent.words_hash
      FROM reposts_to_update JOIN posts AS parent ON parent.id = parent_id WHERE posts.id = reposts_to_update.id`);
    if (!changed) return;
    await invalidateChangedScores(tx, sql`id IN (SELECT id FROM reposts_to_update)`);
  }
}

/** Clears the copies of `author`'s text in other authors' reposts, at any depth. */
export async function clearPropagatedText(tx: Transaction, author: string): Promise<void> {
  await tx.run(sql`
    CREATE OR REPLACE TEMP TABLE copy_ids AS
    WITH RECURSIVE chain AS (
      SELECT id, key, words_hash FROM posts WHERE author = ${author}
      UNION
      SELECT posts.id, posts.key, posts.words_hash
      FROM posts JOIN chain ON parent_key = chain.key AND posts.words_hash = chain.words_hash
      WHERE is_repost)
    SELECT id FROM chain`);
  const isCopy = sql`id IN (FROM copy_ids) AND author IS DISTINCT FROM ${author}`;
  await tx.run(sql`
    UPDATE posts SET words = '', words_hash = md5_number_lower('') WHERE ${isCopy}`);
  await invalidateChangedScores(tx, isCopy);
}
