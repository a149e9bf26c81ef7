import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { AppError, getErrorMessage } from '../../../common/errors.ts';
import { getStorePath, prepareDataDirectory } from '../../platform/data-directory.ts';
import { readStoreVersion } from '../../platform/database/migrate.ts';
import {
  copyStore,
  createBackupPath,
  inspectDatabaseFile,
  isInUseError,
  removeDatabaseFile,
} from '../../platform/database/store-file.ts';

async function validateBackup(backup: string): Promise<void> {
  if (!existsSync(backup)) throw new Error(`File ${backup} does not exist.`);
  const version = await readStoreVersion(backup).catch((error) => {
    if (error instanceof AppError) throw error;
    return 0;
  });
  if (!version) throw new Error(`${backup} is not a Stancevane backup, or is damaged.`);
}

/** Ignores other errors: a corrupt or newer store must remain replaceable. */
async function assertNotInUse(store: string): Promise<void> {
  await inspectDatabaseFile(store, async () => {}).catch((error) => {
    if (isInUseError(error)) throw error;
  });
}

/** Moves the store, and any write-ahead log left by a crash, to the backups directory. */
async function archiveStore(store: string): Promise<string> {
  const archivePath = await createBackupPath(store, 'replaced');
  await rename(store, archivePath);
  if (existsSync(`${store}.wal`)) await rename(`${store}.wal`, `${archivePath}.wal`);
  return archivePath;
}

/** Installs `backup` as the store. Returns the archive path of the replaced store, if any. */
export async function restoreBackup(dataDirectory: string, backup: string, { replace = false }) {
  const store = getStorePath(dataDirectory);
  await assertNotInUse(store);
  await validateBackup(backup);
  if (existsSync(store) && !replace) {
    throw new Error(
      `${dataDirectory} already holds data. Add --replace to move that to its backups directory.`,
    );
  }
  await prepareDataDirectory(dataDirectory);

  // Copying through DuckDB verifies every block's checksum before anything is replaced.
  const staged = `${store}.restoring`;
  await removeDatabaseFile(staged);
  try {
    await inspectDatabaseFile(backup, (connection) => copyStore(connection, staged));
  } catch (error) {
    throw new Error(`Nothing was restored from ${backup}: ${getErrorMessage(error).en}`);
  }

  await assertNotInUse(store);
  const archivePath = existsSync(store) ? await archiveStore(store) : undefined;
  // An orphaned write-ahead log would be replayed onto the restored store.
  await removeDatabaseFile(store);
  await rename(staged, store);
  return archivePath;
}
