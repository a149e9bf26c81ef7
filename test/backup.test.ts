import { cp, mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { restoreBackup } from '../server/admin/backup/restore.ts';
import { getStorePath } from '../server/platform/data-directory.ts';
import {
  getLatestVersion,
  MIGRATIONS_DIRECTORY,
  readStoreVersion,
} from '../server/platform/database/migrate.ts';
import { sql, toRawSql } from '../server/platform/database/sql.ts';
import { openStore } from '../server/platform/database/store.ts';
import { runCli } from './support/cli.ts';
import { createTemporaryDirectory, startTestServer } from './support/server.ts';

const buildPosts = (startIndex, count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `post-number-${startIndex + index}`,
    text: `Trams 有轨电车 ${startIndex + index}`,
    author: `rider ${index % 7}`,
    postedAt: new Date(Date.UTC(2024, 0, 1, startIndex + index)).toISOString(),
  }));

/** Maps the name of each file in `directory` to its content in base64. */
async function readDirectoryContents(directory) {
  const files = (await readdir(directory, { withFileTypes: true })).filter((file) => file.isFile());
  const readEntry = async ({ name }) => [name, await readFile(join(directory, name), 'base64')];
  return Object.fromEntries(await Promise.all(files.map(readEntry)));
}

let temporaryDirectory: string;
async function createSubdirectory(name) {
  await mkdir(join(temporaryDirectory, name));
  return join(temporaryDirectory, name);
}

beforeAll(async () => {
  temporaryDirectory = await createTemporaryDirectory();
});
afterAll(() => rm(temporaryDirectory, { recursive: true }));

describe('backup and restore', () => {
  let server: Awaited<ReturnType<typeof startTestServer>>;
  let backupFile: string;
  const runCommand = (directory, ...args) =>
    runCli(args, { env: { STANCEVANE_DATA: directory, PORT: '0' } });

  beforeAll(async () => {
    server = await startTestServer({ background: false });
    await server.addScoredTopic(buildPosts(0, 50).map((post) => ({ ...post, stance: 'favor' })));
    await server.app.store.run(sql`CREATE OR REPLACE TABLE author_estimates AS SELECT 1 AS one`);
    backupFile = join(temporaryDirectory, `it's a "备份".duckdb`);
    const result = await runCommand(server.dataDirectory, 'backup', backupFile);
    expect(result).toEqual({ code: 0, stdout: `${backupFile}\n`, stderr: '' });
  });
  afterAll(() => server.stop());

  test('a restore has the same rows and pseudonyms, and its id sequences continue', async () => {
    const directory = join(temporaryDirectory, "restored's");
    expect(await runCommand(directory, 'restore', backupFile)).toMatchObject({
      code: 0,
      stdout: '',
    });
    expect((await stat(directory)).mode & 0o777).toBe(0o700);
    expect((await stat(backupFile)).mode & 0o777).toBe(0o600);

    const store = await openStore(getStorePath(directory));
    for (const { name } of await server.app.store.all(sql`SHOW TABLES`)) {
      const rowsQuery = sql`FROM ${toRawSql(name)} ORDER BY ALL`;
      const expected = name === 'author_estimates' ? [] : await server.app.store.all(rowsQuery);
      expect(await store.all(rowsQuery), name).toEqual(expected);
    }
    await store.close();

    const restored = await startTestServer({
      env: { STANCEVANE_DATA: directory },
      background: false,
    });
    await restored.addPosts(buildPosts(50, 7));
    const distinctCountsQuery = sql`
      SELECT count(DISTINCT id) AS posts, count(DISTINCT author) AS authors,
             count(DISTINCT source_id) AS sources FROM posts`;
    expect(await restored.app.store.one(distinctCountsQuery)).toEqual({
      posts: 57,
      authors: 7,
      sources: 2,
    });
    await restored.stop();
  });

  test('backups taken during imports are consistent snapshots', async () => {
    const files = [1, 2, 3].map((number) => join(temporaryDirectory, `during-${number}.duckdb`));
    let isCopying = true;
    const importLoop = (async () => {
      for (let startIndex = 100; isCopying; startIndex += 20)
        await server.addPosts(buildPosts(startIndex, 20));
    })();
    await Promise.all(files.map((file) => server.app.store.copyTo(file)));
    isCopying = false;
    await importLoop;
    for (const file of files) {
      const copy = await openStore(file);
      const { posts, origins, importedCount } = await copy.one(sql`
        SELECT (SELECT count(*) FROM posts) AS posts, (SELECT count(*) FROM origins) AS origins,
               (SELECT sum(new_rows) FROM imports) AS importedCount`);
      await copy.close();
      expect([origins, importedCount]).toEqual([posts, posts]);
    }
  });

  test('neither command overwrites, and a second server fails on the lock', async () => {
    const before = await readFile(backupFile);
    const [existingFile, missingStore, lockedRestore, secondServer] = await Promise.all([
      runCommand(server.dataDirectory, 'backup', backupFile),
      runCommand(join(temporaryDirectory, 'mistyped'), 'backup', temporaryDirectory),
      runCommand(server.dataDirectory, 'restore', backupFile, '--replace'),
      runCommand(server.dataDirectory, 'serve'),
    ]);
    expect(existingFile.stderr).toContain('exists. Name a new file');
    expect(missingStore.stderr).toContain('There is no data in');
    for (const { stderr } of [lockedRestore, secondServer]) {
      expect(stderr).toContain(`Another Stancevane is using the data in ${server.dataDirectory}.`);
    }
    expect(
      [existingFile, missingStore, lockedRestore, secondServer].map(({ code }) => code),
    ).toEqual([1, 1, 1, 1]);
    expect(before.equals(await readFile(backupFile))).toBe(true);
    expect(await readdir(temporaryDirectory)).not.toContain('mistyped');
    expect(await readdir(join(server.dataDirectory, 'backups/in-progress'))).toEqual([]);
  });

  test('only --replace replaces a store, and it keeps the old file even if corrupt', async () => {
    const directory = await createSubdirectory('damaged');
    await writeFile(getStorePath(directory), 'damaged');
    await writeFile(`${getStorePath(directory)}.wal`, 'its log');
    await expect(restoreBackup(directory, backupFile, {})).rejects.toThrow('Add --replace');

    const replacedFile = await restoreBackup(directory, backupFile, { replace: true });
    expect(await readFile(replacedFile, 'utf8')).toBe('damaged');
    expect(await readFile(`${replacedFile}.wal`, 'utf8')).toBe('its log');
    expect(await readStoreVersion(getStorePath(directory))).toBe(
      await getLatestVersion(MIGRATIONS_DIRECTORY),
    );
  });

  test('restoring an invalid or corrupt file changes nothing', async () => {
    const directory = await createSubdirectory('kept');
    await cp(backupFile, getStorePath(directory));
    const before = await readDirectoryContents(directory);
    const backupBytes = await readFile(backupFile);
    const corruptedBytes = backupBytes.map((byte, index) =>
      index > 20_000 && index % 100_000 === 0 ? ~byte : byte,
    );
    const invalidFiles = {
      'empty.duckdb': '',
      'posts.csv': 'id,text\n1,hello\n',
      'cut.duckdb': backupBytes.subarray(0, backupBytes.length / 2),
      'flipped.duckdb': corruptedBytes,
    };
    for (const [name, bytes] of Object.entries(invalidFiles)) {
      await writeFile(join(temporaryDirectory, name), bytes);
      await expect(
        restoreBackup(directory, join(temporaryDirectory, name), { replace: true }),
        name,
      ).rejects.toThrow(/is not a Stancevane backup|Nothing was restored/);
    }
    expect(await readDirectoryContents(directory)).toEqual(before);
  });
});

describe('versions of the store', () => {
  /** Returns a copy of the migrations directory plus one version that runs `statement`. */
  async function createNextMigration(name, statement) {
    const migrations = join(temporaryDirectory, name);
    await cp(MIGRATIONS_DIRECTORY, migrations, { recursive: true });
    const versionDirectory = await createSubdirectory(
      `${name}/${(await getLatestVersion(MIGRATIONS_DIRECTORY)) + 1}`,
    );
    await writeFile(join(versionDirectory, 'change.sql'), statement);
    return migrations;
  }

  test('a migration is preceded by a backup, and a failed one changes nothing', async () => {
    const directory = await createSubdirectory('upgraded');
    const file = getStorePath(directory);
    for (const _run of [1, 2]) await (await openStore(file)).close();
    expect(await readdir(directory)).toEqual(['stancevane.duckdb']);

    const failingMigrations = await createNextMigration(
      'failing',
      'DROP TABLE audit; SELECT no_such_column',
    );
    await expect(openStore(file, 256, failingMigrations)).rejects.toThrow('no_such_column');
    const nextMigrations = await createNextMigration('next', 'DROP TABLE audit');
    await (await openStore(file, 256, nextMigrations)).close();

    const latest = await getLatestVersion(MIGRATIONS_DIRECTORY);
    const backups = await readdir(join(directory, 'backups'));
    expect(backups).toHaveLength(2);
    expect(await readStoreVersion(join(directory, 'backups', backups[1]))).toBe(latest);
    expect(await readStoreVersion(file, nextMigrations)).toBe(latest + 1);
  });

  test('a newer store is rejected, and it and its write-ahead log are unchanged', async () => {
    const [liveDirectory, directory] = [
      await createSubdirectory('live'),
      join(temporaryDirectory, 'crashed'),
    ];
    const store = await openStore(
      getStorePath(liveDirectory),
      256,
      await createNextMigration('newer', 'SELECT 1'),
    );
    await cp(liveDirectory, directory, { recursive: true });
    await store.close();
    const before = await readDirectoryContents(directory);
    expect(Object.keys(before)).toContain('stancevane.duckdb.wal');

    const env = { STANCEVANE_DATA: directory };
    await expect(startTestServer({ env })).rejects.toThrow('written by a newer Stancevane');
    await expect(
      restoreBackup(join(temporaryDirectory, 'none'), getStorePath(directory), {}),
    ).rejects.toThrow('newer');
    expect(await readDirectoryContents(directory)).toEqual(before);
  });
});

test('the store reopens after a failed checkpoint, with every commit', async () => {
  const store = await openStore(getStorePath(await createSubdirectory('fatal')));
  await store.run(sql`CREATE TABLE numbers AS FROM range(100)`);
  // This DuckDB debug setting fails the checkpoint, as a full disk would.
  await store.all(sql`SET debug_checkpoint_abort = 'before_header'`);
  await expect(store.all(sql`CHECKPOINT`)).rejects.toThrow('FATAL');

  await Promise.all([1, 2].map(() => store.run(sql`INSERT INTO numbers VALUES (0)`)));
  expect(await store.one(sql`SELECT count(*) AS rows FROM numbers`)).toEqual({ rows: 102 });
  await store.close();
});
