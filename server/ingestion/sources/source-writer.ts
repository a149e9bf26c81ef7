import { isDeepStrictEqual } from 'node:util';
import { AppError } from '../../../common/errors.ts';
import type { App } from '../../platform/app.ts';
import { type ConnectionStatus, SupersededError } from '../../platform/connections/supervisor.ts';
import { sql, toSqlJson, toSqlTable } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import { readBytes } from '../files/read-records.ts';
import type { RecordRow } from '../files/record-row.ts';
import { importCounts } from '../imports/schema.ts';
import { type ImportResult, mapImportRows, storeRecords } from '../imports/store-records.ts';
import type { Entry, SourceWriter } from './readers/reader.ts';
import { getLiveSource, type LiveSource, PAUSED_MESSAGE } from './stored-sources.ts';

function toDigestTable(entries: Entry[]) {
  const digests = entries.map(({ key, digest }, index) => ({ key, digest, index }));
  return toSqlTable(digests, { key: 'UBIGINT', digest: 'UBIGINT', index: 'INTEGER' });
}

async function markSeen(tx: Transaction, sourceId: number, entries: Entry[]): Promise<void> {
  const table = toDigestTable(entries);
  await tx.run(sql`
    DELETE FROM seen_entries WHERE source_id = ${sourceId} AND key IN (SELECT key FROM ${table})`);
  await tx.run(
    sql`INSERT INTO seen_entries SELECT DISTINCT ${sourceId}, key, digest FROM ${table}`,
  );
}

/** Opens the writer for `source`. It adds the duration of each commit to `writeDurationMs`. */
export async function openSourceWriter(
  app: App,
  source: LiveSource,
  status: ConnectionStatus,
  signal: AbortSignal,
) {
  const { store } = app;
  const { id, importId, revision } = source;
  const stored = await store.first<{ cursor: unknown }>(
    sql`SELECT cursor FROM live_sources WHERE source_id = ${id}`,
  );

  async function commit(rows: RecordRow[], cursor: unknown, backlog?: number, seen: Entry[] = []) {
    signal.throwIfAborted();
    if (!rows.length && !seen.length && isDeepStrictEqual(cursor, writer.cursor)) return;
    async function saveCursor(tx: Transaction): Promise<void> {
      const isCurrent = await tx.run(sql`
        UPDATE live_sources SET cursor = ${toSqlJson(cursor ?? null)}
        WHERE source_id = ${id} AND revision = ${revision}`);
      if (!isCurrent) throw new SupersededError();
      if (seen.length) await markSeen(tx, id, seen);
    }
    const startTime = Date.now();
    await (rows.length ? storeLiveBatch(app, id, rows, saveCursor) : store.write(saveCursor));
    writer.cursor = cursor;
    writer.writeDurationMs += Date.now() - startTime;
    // A full scan that finds no rows leaves the state `live` unchanged.
    if (rows.length || status.state !== 'live') status.state = 'working';
    if (rows.length || backlog) status.behind = backlog ?? null;
  }

  const writer: SourceWriter<unknown> & { cursor: unknown; writeDurationMs: number } = {
    cursor: stored?.cursor ?? undefined,
    writeDurationMs: 0,
    store: commit,
    async storeUnseen(entries, cursor, backlog) {
      const unseen = await writer.filterUnseen(entries);
      const rows = unseen.flatMap((entry) => entry.parseRows());
      await commit(rows, cursor, backlog, unseen);
      return unseen.length;
    },
    async filterUnseen(entries) {
      if (!entries.length) return entries;
      const seen = await store.all<{ index: number }>(sql`
        SELECT index FROM seen_entries JOIN ${toDigestTable(entries)} USING (key, digest)
        WHERE source_id = ${id}`);
      const seenIndices = new Set(seen.map(({ index }) => index));
      return entries.filter((_, index) => !seenIndices.has(index));
    },
    async findRejected(entries) {
      const rows = entries.flatMap((entry, line) =>
        entry.parseRows().map((row) => ({ ...row, line })),
      );
      const { rejections } = await mapImportRows(app, { sourceId: id, importId }, rows);
      return new Set(rejections.map(({ row }) => entries[row.line]));
    },
    warn(message) {
      status.lastError = { at: Date.now(), words: message };
    },
  };
  return writer;
}

/** Stores `rows` in the live source's import, and updates `last_post_at` if a post is new. */
async function storeLiveBatch(
  app: App,
  sourceId: number,
  rows: RecordRow[],
  saveCursor?: (tx: Transaction) => Promise<void>,
): Promise<ImportResult> {
  const { importId, counts } = await getLiveSource(app.store, sourceId);
  const numberedRows = rows.map((row, index) => ({
    ...row,
    line: row.line || counts.read + index + 1,
  }));
  return storeRecords(app, { sourceId, importId }, numberedRows, async (tx) => {
    await saveCursor?.(tx);
    await tx.run(sql`
      UPDATE live_sources SET last_post_at = ${Date.now()}
      WHERE source_id = ${sourceId}
        AND (SELECT new_rows FROM imports WHERE id = ${importId}) > ${counts.new}`);
  });
}

const NOT_HTTP = {
  en: 'This source reads its own posts. Send them to a source of the kind http.',
  zh: '该数据源会自行读取帖子，请发送到 HTTP 类型的数据源。',
};
const EMPTY_BODY = { en: 'The request body has no rows.', zh: '请求中没有数据行。' };

/** Stores a request body in any supported file format. It is idempotent. */
export async function receivePosts(app: App, id: number, body: AsyncIterable<Buffer>) {
  const { connection, paused } = await getLiveSource(app.store, id);
  if (connection.kind !== 'http') throw new AppError(NOT_HTTP, { status: 409 });
  if (paused) throw new AppError(PAUSED_MESSAGE, { status: 409 });
  const total: ImportResult = { read: 0, new: 0, duplicate: 0, skipped: 0, rejected: 0 };
  for await (const rows of readBytes(body)) {
    const result = await storeLiveBatch(app, id, rows);
    for (const count of importCounts.keyof().options) total[count] += result[count];
    total.firstProblem ??= result.firstProblem;
  }
  if (!total.read) throw new AppError(EMPTY_BODY);
  return total;
}
