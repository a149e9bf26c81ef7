import { existsSync } from 'node:fs';
import type { DuckDBConnection } from '@duckdb/node-api';
import pLimit from 'p-limit';
import { createConnectionPool } from './connection-pool.ts';
import {
  getLatestVersion,
  MIGRATIONS_DIRECTORY,
  migrateStore,
  readStoreVersion,
} from './migrate.ts';
import type { Sql } from './sql.ts';
import { copyStore, createBackupPath, openDatabaseFile } from './store-file.ts';
import {
  bindParameters,
  createReader,
  createTransaction,
  type Reader,
  readChunks,
  selectRows,
  type Transaction,
} from './transaction.ts';

export interface Store extends Reader {
  /** Runs `callback` as one transaction. Writes are serialized, because concurrent updates conflict. */
  write<Result>(callback: (tx: Transaction) => Promise<Result>): Promise<Result>;
  /** Runs one statement as a transaction. Returns the number of rows changed. */
  run(statement: Sql): Promise<number>;
  /** A large result, a few thousand rows at a time. */
  stream<Row>(query: Sql): AsyncGenerator<Row[]>;
  /** Writes a consistent snapshot to a new file, without blocking reads or writes. */
  copyTo(file: string): Promise<void>;
  close(): Promise<void>;
}

export const IN_MEMORY = ':memory:';

export async function openStore(
  file: string,
  memoryMb = 1024,
  migrationsDirectory = MIGRATIONS_DIRECTORY,
): Promise<Store> {
  const isPersistent = file !== IN_MEMORY;
  const version =
    isPersistent && existsSync(file) ? await readStoreVersion(file, migrationsDirectory) : 0;
  const options = {
    memory_limit: `${memoryMb}MiB`,
    // At the default 16 MB, every batch of a large import would cause a checkpoint.
    checkpoint_threshold: '128MB',
    ...(!isPersistent && { temp_directory: '' }),
  };
  const open = () => openDatabaseFile(file, options);
  const connections = createConnectionPool(await open(), isPersistent ? open : undefined);
  const writeMutex = pLimit(1);

  async function withConnection<Result>(
    callback: (connection: DuckDBConnection) => Promise<Result>,
  ) {
    using lease = await connections.lease();
    return await callback(lease.connection).catch((error) => {
      connections.reportError(error);
      throw error;
    });
  }

  const store: Store = {
    ...createReader((query) => withConnection((connection) => selectRows(connection, query))),
    write: <Result>(callback: (tx: Transaction) => Promise<Result>) =>
      writeMutex(withConnection<Result>, async (connection) => {
        await connection.run('BEGIN');
        const result = await callback(createTransaction(connection));
        await connection.run('COMMIT');
        return result;
      }),
    run: (statement) => store.write((tx) => tx.run(statement)),
    async *stream<Row>(query: Sql) {
      using lease = await connections.lease();
      yield* readChunks<Row>(await lease.connection.stream(...bindParameters(query)));
    },
    copyTo: (destination) => withConnection((connection) => copyStore(connection, destination)),
    close: () => writeMutex(connections.close),
  };
  try {
    if (version && version < (await getLatestVersion(migrationsDirectory))) {
      await store.copyTo(await createBackupPath(file, `version-${version}`));
    }
    await migrateStore(store, version, migrationsDirectory);
  } catch (error) {
    await store.close();
    throw error;
  }
  return store;
}
