import { createWriteStream, existsSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { restoreBackup } from '../admin/backup/restore.ts';
import { getStorePath } from '../platform/data-directory.ts';
import { createBackupName } from '../platform/database/store-file.ts';
import { readSettings } from '../platform/settings.ts';
import { withApi } from './api-client.ts';

const isDirectory = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();

/** `destination` is a new file, or a directory for a timestamped file. Returns the file's path. */
async function createBackup(dataDirectory: string, destination: string): Promise<string> {
  const intoDirectory = isDirectory(destination) || destination.endsWith('/');
  const file = resolve(destination, intoDirectory ? createBackupName('stancevane') : '');
  if (existsSync(file)) throw new Error(`${file} exists. Name a new file, or a directory.`);
  if (!isDirectory(dirname(file))) throw new Error(`Directory ${dirname(file)} does not exist.`);
  if (!existsSync(getStorePath(dataDirectory))) {
    throw new Error(`There is no data in ${dataDirectory}. Set STANCEVANE_DATA as for the server.`);
  }
  // Rename on success, so that a truncated download is never mistaken for a backup.
  const partial = `${file}.${process.pid}.partial`;
  try {
    await withApi(async (api) => {
      const { body } = await api('GET /api/backup');
      const options = { mode: 0o600, flush: true, highWaterMark: 2 ** 22 };
      await pipeline(Readable.fromWeb(body as ReadableStream), createWriteStream(partial, options));
    });
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
  return file;
}

export async function runBackup(destination: string): Promise<void> {
  console.log(await createBackup(readSettings().dataDirectory, destination));
}

export async function runRestore(file: string, options: { replace?: boolean }): Promise<void> {
  const { dataDirectory } = readSettings();
  const previousStore = await restoreBackup(dataDirectory, resolve(file), options);
  const note = previousStore ? ` The earlier data is in ${previousStore}.` : '';
  console.error(`Restored into ${dataDirectory}.${note}`);
}
