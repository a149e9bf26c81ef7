import { DAY_MS } from '../../../common/time.ts';
import { deletePosts } from '../../corpus/operations/delete-posts.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { readNamedValue, writeNamedValue } from '../../platform/database/named-values.ts';
import { sql } from '../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../platform/database/transaction.ts';

const getRetentionCutoff = (days: number) => Date.now() - days * DAY_MS;

/** Returns null if posts are retained indefinitely. */
export async function getRetentionDays(db: Reader): Promise<number | null> {
  return (await readNamedValue<number | null>(db, 'retentionDays')) ?? null;
}

export function countExpiredPosts(db: Reader, days: number) {
  return db.one<{ expired: number; posts: number }>(sql`
    SELECT count(*) FILTER (posted_at < ${getRetentionCutoff(days)}) AS expired, count(*) AS posts
    FROM posts`);
}

async function deleteExpiredPosts(tx: Transaction): Promise<number> {
  const days = await getRetentionDays(tx);
  if (!days) return 0;
  const cutoff = getRetentionCutoff(days);
  await tx.run(sql`DELETE FROM rejected_rows WHERE coalesce(posted_at, collected_at) < ${cutoff}`);
  return deletePosts(tx, sql`posted_at < ${cutoff}`);
}

/** Sets the retention period and applies it immediately. Returns the number of deleted posts. */
export async function setRetentionDays(app: App, actor: { name: string }, days: number | null) {
  const deleted = await app.store.write(async (tx) => {
    await writeNamedValue(tx, 'retentionDays', days);
    const posts = await deleteExpiredPosts(tx);
    await writeAuditEntry(tx, actor, 'retention.change', { days, posts });
    return posts;
  });
  if (deleted) app.events.emit('posts');
  return deleted;
}

export async function applyRetention(app: App): Promise<void> {
  const deleted = await app.store.write(deleteExpiredPosts);
  if (!deleted) return;
  app.log.info({ posts: deleted }, 'deleted posts past the retention period');
  app.events.emit('posts');
}
