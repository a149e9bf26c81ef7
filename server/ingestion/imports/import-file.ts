import pLimit from 'p-limit';
import { AppError, getErrorMessage } from '../../../common/errors.ts';
import type { Origin } from '../../corpus/operations/store-posts.ts';
import {
  createSource,
  getSource,
  type SourceSettings,
  updateSource,
} from '../../corpus/sources/sources.ts';
import type { App } from '../../platform/app.ts';
import { isIn, sql } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import type { ReadOptions } from '../files/read-records.ts';
import { getPostOptions } from '../mapping/map-record.ts';
import { readPosts } from '../mapping/read-posts.ts';
import { createImport, endImports, getImport } from './import-records.ts';
import { importCounts } from './schema.ts';
import { type ImportResult, type IngestionContext, storeMappedBatch } from './store-records.ts';

interface FileImport extends SourceSettings {
  /** The file's name, and the default for `sourceName`. */
  name: string;
  sourceId?: number;
  sourceName?: string;
}

export async function importFile(app: IngestionContext, file: string, options: FileImport) {
  const origin = await app.store.write((tx) => beginImport(tx, options));
  const firstProblem = await runImport(app, file, origin);
  const counts = importCounts.parse(await getImport(app.store, origin.importId));
  return { ...origin, ...counts, firstProblem };
}

/** Creates the import, and saves the settings in the source `options.sourceId` or a new one. */
export async function beginImport(tx: Transaction, options: FileImport): Promise<Origin> {
  const { name, sourceName = name, timeZone, mapping, keepNames } = options;
  const settings = { timeZone, mapping, keepNames };
  if (options.sourceId) await updateSource(tx, options.sourceId, settings);
  const sourceId =
    options.sourceId ?? (await createSource(tx, { ...settings, name: sourceName, kind: 'file' }));
  return { sourceId, importId: await createImport(tx, sourceId, name, 'running') };
}

/** Commits each batch separately, so a failure keeps earlier ones. Returns the first rejection. */
async function runImport(
  app: IngestionContext,
  file: string,
  origin: Origin,
  { signal, onProgress }: Pick<ReadOptions, 'onProgress'> & { signal?: AbortSignal } = {},
) {
  const condition = sql`id = ${origin.importId}`;
  let firstProblem: ImportResult['firstProblem'];
  let pendingWrite: Promise<void> | undefined;
  try {
    const options = getPostOptions(await getSource(app.store, origin.sourceId), app.pseudonymKey);
    const { name } = await getImport(app.store, origin.importId);
    for await (const batch of readPosts(file, options, { name, onProgress })) {
      await pendingWrite;
      signal?.throwIfAborted();
      // DuckDB merges a staged batch on its own threads while this thread parses the next one.
      const { promise: staged, resolve: onBatchStaged } = Promise.withResolvers<void>();
      pendingWrite = storeMappedBatch(app, origin, batch, { onBatchStaged }).then((result) => {
        firstProblem ??= result.firstProblem;
      });
      await Promise.race([staged, pendingWrite]);
    }
    await pendingWrite;
  } catch (error) {
    await Promise.allSettled([pendingWrite]);
    await endImports(app.store, condition, getErrorMessage(error));
    throw error;
  }
  await endImports(app.store, condition);
  return firstProblem;
}

const INTERRUPTED = {
  en: 'The server stopped during this import. Import the file again: what is stored will count as duplicates.',
  zh: '导入期间服务器已停止。请重新导入该文件，已入库的内容会计为重复。',
};
/** Each import holds two batches in memory. With 2, a large file does not block a small one. */
const MAX_CONCURRENT_IMPORTS = 2;

export type ImportRunner = ReturnType<typeof createImportRunner>;

/** Runs imports in the background, after their request has returned. */
export function createImportRunner(app: App) {
  const progressById = new Map<number, number>();
  const completions = new Set<Promise<void>>();
  const controller = new AbortController();
  const concurrencyLimiter = pLimit(MAX_CONCURRENT_IMPORTS);
  return {
    getProgress: (importId: number) => progressById.get(importId),
    start(file: string, origin: Origin, onFinished: () => Promise<void>): void {
      const onProgress = (fraction: number) => progressById.set(origin.importId, fraction);
      onProgress(0);
      const options = { signal: controller.signal, onProgress };
      const completion = concurrencyLimiter(runImport, app, file, origin, options)
        .finally(onFinished)
        .catch((err) => {
          // An AppError describes the file, and is already stored as the import's failure.
          if (!(err instanceof AppError)) app.log.error({ err }, 'import failed');
        })
        .then(() => {
          progressById.delete(origin.importId);
          completions.delete(completion);
          app.events.emit('posts');
        });
      completions.add(completion);
    },
    async stopAll(): Promise<void> {
      controller.abort(new AppError(INTERRUPTED));
      await Promise.all(completions);
    },
    /** Fails the imports that a crash left in the state `running`. */
    endAbandoned: () =>
      endImports(app.store, sql`NOT ${isIn(sql`id`, [...progressById.keys()])}`, INTERRUPTED),
  };
}
