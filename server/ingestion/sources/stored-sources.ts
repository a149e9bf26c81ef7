import { isDeepStrictEqual } from 'node:util';
import { AppError, throwNotFound } from '../../../common/errors.ts';
import { hasRole, type User } from '../../../common/roles.ts';
import { createSource, type SourceSettings, updateSource } from '../../corpus/sources/sources.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { type Login, resolveAccess } from '../../platform/connections/address.ts';
import { type Sql, sql, toSqlJson } from '../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../platform/database/transaction.ts';
import { createImport, type ImportCounts } from '../imports/import-records.ts';
import { resolveAllowedDirectory } from './readers/directory-files.ts';
import type { Connection, SourceAction, SourceInput } from './schema.ts';

export interface LiveSource extends Required<SourceSettings> {
  id: number;
  name: string;
  connection: Connection;
  login: Login | null;
  paused: boolean;
  revision: number;
  /** When it last stored a new post. */
  lastPostAt: number | null;
  /** The import that counts all of its rows. */
  importId: number;
  counts: ImportCounts;
}

export function listLiveSources(db: Reader, condition: Sql = sql`true`): Promise<LiveSource[]> {
  return db.all(sql`
    SELECT sources.id, sources.name, connection, login, time_zone AS timeZone, mapping,
           keep_names AS keepNames, paused, revision, last_post_at AS lastPostAt,
           imports.id AS importId,
           { read: new_rows + duplicate_rows + skipped_rows + rejected_rows, new: new_rows,
             duplicate: duplicate_rows, skipped: skipped_rows, rejected: rejected_rows } AS counts
    FROM live_sources JOIN sources ON sources.id = live_sources.source_id
    JOIN imports ON imports.source_id = sources.id AND imports.state = 'live'
    WHERE ${condition} ORDER BY sources.id`);
}

export async function getLiveSource(db: Reader, id: number): Promise<LiveSource> {
  const [source] = await listLiveSources(db, sql`sources.id = ${id}`);
  return source ?? throwNotFound({ en: 'live source', zh: '实时数据源' });
}

const DIRECTORY_REQUIRES_ADMIN = {
  en: 'Only an admin can specify a directory on the server.',
  zh: '只有管理员可以指定服务器上的文件夹。',
};
const NAMES_REQUIRE_ADMIN = {
  en: 'Only an admin can set up a source that keeps names and links.',
  zh: '只有管理员可以设置保留昵称和链接的数据源。',
};
const KIND_CHANGED = {
  en: 'A source cannot change its kind. Add a new one.',
  zh: '数据源的类型不能更改，请另行添加。',
};
export const PAUSED_MESSAGE = { en: 'This source is paused.', zh: '该数据源已暂停。' };

/** Separates `input` into a connection and a login. Throws if `user` may not use it. */
export async function resolveConnection(
  app: App,
  user: User,
  input: SourceInput['connection'],
  stored?: LiveSource,
): Promise<{ connection: Connection; login: Login | null }> {
  if (stored && stored.connection.kind !== input.kind) {
    throw new AppError(KIND_CHANGED, { field: 'connection.kind' });
  }
  if (input.kind === 'folder') {
    if (!hasRole(user, 'admin')) throw new AppError(DIRECTORY_REQUIRES_ADMIN, { status: 403 });
    await resolveAllowedDirectory(input.path, app.settings.dataDirectory);
  }
  if (!('url' in input)) return { connection: input, login: null };
  const { username, password, ...connection } = input;
  const before = stored && 'url' in stored.connection ? stored.connection.url : '';
  const { url, login } = resolveAccess(input, { url: before, login: stored?.login ?? null });
  return { connection: { ...connection, url }, login };
}

async function auditSourceChange(tx: Transaction, user: User, id: number, before?: LiveSource) {
  const { name: source, keepNames, connection } = await getLiveSource(tx, id);
  if ((keepNames || before?.keepNames) && !hasRole(user, 'admin')) {
    throw new AppError(NAMES_REQUIRE_ADMIN, { status: 403, field: 'keepNames' });
  }
  const action = before ? 'source.change' : 'source.create';
  await writeAuditEntry(tx, user, action, { source, ...connection });
  if (keepNames === (before?.keepNames ?? false)) return;
  await writeAuditEntry(tx, user, 'source.keepNames', { source, keepNames });
}

export async function createLiveSource(app: App, user: User, input: SourceInput): Promise<number> {
  const { connection, login } = await resolveConnection(app, user, input.connection);
  return app.store.write(async (tx) => {
    const id = await createSource(tx, { ...input, kind: connection.kind });
    await createImport(tx, id, input.name);
    await tx.run(sql`
      INSERT INTO live_sources (source_id, connection, login)
      VALUES (${id}, ${toSqlJson(connection)}, ${toSqlJson(login)})`);
    await auditSourceChange(tx, user, id);
    return id;
  });
}

export function updateLiveSource(app: App, user: User, id: number, input: SourceInput) {
  return app.store.write(async (tx) => {
    const before = await getLiveSource(tx, id);
    const { connection, login } = await resolveConnection(app, user, input.connection, before);
    await updateSource(tx, id, input);
    // A changed connection resets the cursor. Seen entries remain, as the data may only have moved.
    const cursor = isDeepStrictEqual(connection, before.connection) ? sql`cursor` : null;
    await tx.run(sql`
      UPDATE live_sources SET connection = ${toSqlJson(connection)}, login = ${toSqlJson(login)},
                              cursor = ${cursor}, revision = revision + 1
      WHERE source_id = ${id}`);
    await auditSourceChange(tx, user, id, before);
  });
}

const ASSIGNMENT_BY_ACTION = {
  pause: sql`paused = true`,
  resume: sql`paused = false`,
  // A cursor without `sweep` makes the reader start a full scan immediately.
  fetch: sql`cursor = CASE WHEN cursor IS NOT NULL THEN json_merge_patch(cursor, '{"sweep": null}') END`,
  reread: sql`cursor = NULL`,
};

export function applySourceAction(app: App, user: User, id: number, action: SourceAction) {
  return app.store.write(async (tx) => {
    const { name, paused } = await getLiveSource(tx, id);
    if (action === 'fetch' && paused) throw new AppError(PAUSED_MESSAGE, { status: 409 });
    await tx.run(sql`
      UPDATE live_sources SET ${ASSIGNMENT_BY_ACTION[action]}, revision = revision + 1
      WHERE source_id = ${id}`);
    if (action === 'reread') await tx.run(sql`DELETE FROM seen_entries WHERE source_id = ${id}`);
    await writeAuditEntry(tx, user, `source.${action}`, { source: name });
  });
}
