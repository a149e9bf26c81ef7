import { globSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { resolvePackagePath } from '../../../common/package-root.ts';
import { sql } from './sql.ts';
import type { Store } from './store.ts';
import { createNewerStoreError, inspectDatabaseFile } from './store-file.ts';
import { createTransaction } from './transaction.ts';

/** A directory per version, numbered from 1, whose files run in the order of their names. */
export const MIGRATIONS_DIRECTORY = resolvePackagePath('server/platform/database/migrations');

export async function getLatestVersion(migrationsDirectory: string): Promise<number> {
  return (await readdir(migrationsDirectory)).filter((name) => /^\d+$/.test(name)).length;
}

/** The version of a store's file, 0 if it has none yet. One from a newer release is refused. */
export async function readStoreVersion(
  file: string,
  migrationsDirectory = MIGRATIONS_DIRECTORY,
): Promise<number> {
  const { version } = await inspectDatabaseFile(file, async (connection) => {
    const db = createTransaction(connection);
    if (!(await db.first(sql`FROM duckdb_tables() WHERE table_name = 'migrations'`))) {
      return { version: 0 };
    }
    return db.one<{ version: number }>(sql`SELECT max(version) AS version FROM migrations`);
  });
  if (version > (await getLatestVersion(migrationsDirectory))) throw createNewerStoreError(file);
  return version;
}

/** Applies the versions after `fromVersion` in one transaction: a failure leaves the store as it was. */
export async function migrateStore(
  store: Store,
  fromVersion: number,
  migrationsDirectory: string,
): Promise<void> {
  const latest = await getLatestVersion(migrationsDirectory);
  await store.write(async (tx) => {
    await tx.run(sql`CREATE TABLE IF NOT EXISTS migrations (version INTEGER NOT NULL)`);
    for (let version = fromVersion + 1; version <= latest; version++) {
      const directory = join(migrationsDirectory, String(version));
      for (const file of globSync('*.sql', { cwd: directory }).sort()) {
        await tx.connection.run(await readFile(join(directory, file), 'utf8'));
      }
      await tx.run(sql`INSERT INTO migrations VALUES (${version})`);
    }
  });
}
