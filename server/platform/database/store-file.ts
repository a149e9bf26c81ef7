/** The store as a file: opening it, and copying it while it is in use. */
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { AppError } from '../../../common/errors.ts';
import { isIn, sql } from './sql.ts';
import { createTransaction } from './transaction.ts';

/** DuckDB's messages on Linux and macOS, and on Windows. */
const LOCK_ERROR = /Could not set lock on file|File is already open in/;
const NEWER_FORMAT_ERROR = /Trying to read a database file with version number/;

export const createNewerStoreError = (file: string) =>
  new AppError({
    en: `${file} was written by a newer Stancevane, and is unchanged. Upgrade to open it.`,
    zh: `${file} 由更新版本的风向标写入，未作任何改动。请升级后再打开。`,
  });

const createInUseError = (directory: string) =>
  new AppError(
    {
      en:
        `Another Stancevane is using the data in ${directory}. ` +
        'Stop it first, or set STANCEVANE_DATA to another directory.',
      zh: `另一个风向标进程正在使用 ${directory}。请先停止它，或将 STANCEVANE_DATA 设为其他目录。`,
    },
    { status: 409 },
  );

export const isInUseError = (error: unknown) => error instanceof AppError && error.status === 409;

export function openDatabaseFile(
  file: string,
  options: Record<string, string>,
): Promise<DuckDBInstance> {
  const offline = { autoinstall_known_extensions: 'false' };
  return DuckDBInstance.create(file, { ...offline, ...options }).catch((error) => {
    if (LOCK_ERROR.test(error.message)) throw createInUseError(dirname(file));
    throw NEWER_FORMAT_ERROR.test(error.message) ? createNewerStoreError(file) : error;
  });
}

/** Opening for writing would checkpoint the write-ahead log. This leaves the file unchanged. */
export async function inspectDatabaseFile<Result>(
  file: string,
  callback: (connection: DuckDBConnection) => Promise<Result>,
): Promise<Result> {
  const instance = await openDatabaseFile(file, { access_mode: 'READ_ONLY' });
  const connection = await instance.connect();
  try {
    return await callback(connection);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

/** Per-author estimates never leave the server. They are recomputed after a restore. */
const EXCLUDED_TABLES = ['author_estimates'];

/** Each table to copy, without its generated columns. */
const STORED_COLUMNS = sql`
  SELECT table_name AS name, string_agg('"' || column_name || '"', ', ') AS columns
  FROM duckdb_tables() JOIN duckdb_columns() USING (database_name, schema_name, table_name)
  WHERE database_name = current_database() AND NOT ${isIn(sql`table_name`, EXCLUDED_TABLES)}
    AND NOT contains(replace(sql, '"', ''), concat(', ', column_name, ' ', data_type, ' GENERATED'))
  GROUP BY table_name`;

/** Attached databases are shared by all connections, so each copy needs its own name. */
let copyCount = 0;

/** Writes a consistent snapshot to `destination`, without blocking reads or writes. */
export async function copyStore(connection: DuckDBConnection, destination: string): Promise<void> {
  const db = createTransaction(connection);
  const copy = `copy_${++copyCount}`;
  // The copy keeps the storage version, so that the release that wrote the store can restore it.
  const { source, version } = await db.one<{ source: string; version: string }>(sql`
    SELECT database_name AS source, coalesce(rtrim(tags['storage_version'], '+'), 'latest') AS version
    FROM duckdb_databases() WHERE database_name = current_database()`);
  // These statements take no parameters.
  const [path, from] = [destination.replaceAll("'", "''"), source.replaceAll('"', '""')];
  await connection.run(`ATTACH '${path}' AS ${copy} (READ_WRITE, STORAGE_VERSION '${version}')`);
  try {
    await connection.run(`BEGIN; COPY FROM DATABASE "${from}" TO ${copy} (SCHEMA)`);
    for (const { name, columns } of await db.all<Record<string, string>>(STORED_COLUMNS)) {
      await connection.run(
        `INSERT INTO ${copy}."${name}" BY NAME SELECT ${columns} FROM "${name}"`,
      );
    }
    // Detaching would checkpoint too, but would not report a full disk.
    await connection.run(`COMMIT; FORCE CHECKPOINT ${copy}; DETACH ${copy}`);
  } catch (error) {
    await connection.run('ROLLBACK').catch(() => {});
    await connection.run(`DETACH ${copy}`).catch(() => {});
    await removeDatabaseFile(destination);
    throw error;
  }
}

export async function removeDatabaseFile(file: string): Promise<void> {
  for (const part of [file, `${file}.wal`]) await rm(part, { force: true });
}

/** A file name that sorts by time, and is valid on Windows. */
export function createBackupName(label: string): string {
  return `${label}-${new Date().toISOString().replace(/[-:]/g, '')}.duckdb`;
}

/** A new path in the `backups` directory beside the store. */
export async function createBackupPath(storePath: string, label: string): Promise<string> {
  const directory = join(dirname(storePath), 'backups');
  await mkdir(directory, { recursive: true });
  return join(directory, createBackupName(label));
}
