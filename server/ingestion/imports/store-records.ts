import type { LocalizedMessage } from '../../../common/errors.ts';
import { DAY_MS } from '../../../common/time.ts';
import { type Origin, storePosts } from '../../corpus/operations/store-posts.ts';
import { getSource, setDefaultTimeZone } from '../../corpus/sources/sources.ts';
import type { App } from '../../platform/app.ts';
import { readNamedValue } from '../../platform/database/named-values.ts';
import { sql, toSqlJson } from '../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../platform/database/transaction.ts';
import { prefixRowLocation, type RecordRow } from '../files/record-row.ts';
import { getPostOptions } from '../mapping/map-record.ts';
import { type MappedBatch, mapRows } from '../mapping/read-posts.ts';
import { getImport, type ImportCounts } from './import-records.ts';
import { insertRejectedRows } from './rejected-rows.ts';

export type IngestionContext = Pick<App, 'store' | 'pseudonymKey' | 'events'>;
export interface ImportResult extends ImportCounts {
  /** The reason for the first rejection, with its line number. */
  firstProblem?: LocalizedMessage;
}

/** Maps, stores and counts `rows`. `beforeCommit` runs in the same transaction. */
export async function storeRecords(
  app: IngestionContext,
  origin: Origin,
  rows: RecordRow[],
  beforeCommit?: Hooks['beforeCommit'],
): Promise<ImportResult> {
  return storeMappedBatch(app, origin, await mapImportRows(app, origin, rows), { beforeCommit });
}

/** Maps `rows` with the settings of the source and the stored hints of the import. */
export async function mapImportRows(app: IngestionContext, origin: Origin, rows: RecordRow[]) {
  const options = getPostOptions(await getSource(app.store, origin.sourceId), app.pseudonymKey);
  const { hints } = await getImport(app.store, origin.importId);
  return mapRows(rows, { ...options, hints });
}

interface Hooks {
  /** Runs in the transaction that stores the batch. */
  beforeCommit?(tx: Transaction): Promise<void>;
  /** Called when DuckDB has received the rows, so the main thread is free. */
  onBatchStaged?(): void;
}

export async function storeMappedBatch(
  app: IngestionContext,
  origin: Origin,
  batch: MappedBatch,
  { beforeCommit, onBatchStaged }: Hooks = {},
): Promise<ImportResult> {
  const result = await app.store.write(async (tx) => {
    // These throw if the source or the import was deleted while the batch was being read.
    const source = await getSource(tx, origin.sourceId);
    await getImport(tx, origin.importId);

    const isAllowed = await createIngestFilter(tx);
    const posts = batch.posts.filter(isAllowed);
    const rejections = batch.rejections.filter(isAllowed);
    const newCount = posts.length ? await storePosts(tx, origin, posts, onBatchStaged) : 0;
    await insertRejectedRows(tx, origin, rejections, source.mapping ?? undefined);

    const read = batch.posts.length + batch.rejections.length + batch.skipped;
    const [rejected, duplicate] = [rejections.length, posts.length - newCount];
    const skipped = read - posts.length - rejected;
    await tx.run(sql`
      UPDATE imports
      SET new_rows = new_rows + ${newCount}, duplicate_rows = duplicate_rows + ${duplicate},
          skipped_rows = skipped_rows + ${skipped}, rejected_rows = rejected_rows + ${rejected},
          habits = ${toSqlJson(batch.hints)}, format = coalesce(format, ${batch.format ?? null})
      WHERE id = ${origin.importId}`);
    // The topic form suggests this zone.
    const zone = batch.posts[0]?.zone;
    if (zone) await setDefaultTimeZone(tx, origin.sourceId, zone);
    await beforeCommit?.(tx);
    const [first] = rejections;
    const firstProblem = first && prefixRowLocation(first.row, first.problem);
    return { read, new: newCount, duplicate, skipped, rejected, firstProblem };
  });
  if (result.read) app.events.emit('posts');
  return result;
}

/** Returns a predicate that excludes erased authors and posts older than the retention period. */
async function createIngestFilter(db: Reader) {
  const days = await readNamedValue<number | null>(db, 'retentionDays');
  const minPostedAt = days ? Date.now() - days * DAY_MS : 0;
  const rows = await db.all<{ author: string }>(sql`SELECT author FROM erased_authors`);
  const erased = new Set(rows.map(({ author }) => author));
  return ({ author = '', postedAt = minPostedAt }: { author?: string; postedAt?: number }) =>
    postedAt >= minPostedAt && !erased.has(author);
}
