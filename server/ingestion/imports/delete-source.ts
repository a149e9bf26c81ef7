import { AppError } from '../../../common/errors.ts';
import type { User } from '../../../common/roles.ts';
import {
  deleteImportedPosts,
  deleteSourceWithPosts,
} from '../../corpus/operations/delete-posts.ts';
import { getSource } from '../../corpus/sources/sources.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { sql } from '../../platform/database/sql.ts';
import { getImport } from './import-records.ts';
import type { IngestionContext } from './store-records.ts';

const LIVE = {
  en: 'This import holds all posts of a live source. Delete the source instead.',
  zh: '这是实时数据源带来的全部内容，请改为删除该数据源。',
};

/** Deletes a source, its imports and the posts that only it contains. Returns their number. */
export async function deleteSource(
  app: IngestionContext,
  id: number,
  user?: User,
): Promise<number> {
  const deleted = await app.store.write(async (tx) => {
    const { name } = await getSource(tx, id);
    const posts = await deleteSourceWithPosts(tx, id);
    if (user) await writeAuditEntry(tx, user, 'source.delete', { id, name, posts });
    return posts;
  });
  app.events.emit('posts');
  return deleted;
}

/** Likewise for one import. If it is running, it stops at its next batch. */
export async function deleteImport(app: IngestionContext, id: number, user: User): Promise<number> {
  const deleted = await app.store.write(async (tx) => {
    const { name, state, sourceId } = await getImport(tx, id);
    if (state === 'live') throw new AppError(LIVE, { status: 409 });
    await tx.run(sql`DELETE FROM imports WHERE id = ${id}`);
    await tx.run(sql`DELETE FROM rejected_rows WHERE import_id = ${id}`);
    const posts = await deleteImportedPosts(tx, id);
    await writeAuditEntry(tx, user, 'import.delete', { id, sourceId, name, posts });
    return posts;
  });
  app.events.emit('posts');
  return deleted;
}
