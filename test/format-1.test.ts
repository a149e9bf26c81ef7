/** Files written by the format 1 release open with the current code. See the fixture's README. */
import { readFileSync } from 'node:fs';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createTokenClient } from '../server/cli/api-client.ts';
import { sql, toRawSql } from '../server/platform/database/sql.ts';
import { runCli } from './support/cli.ts';
import { createTemporaryDirectory, startTestServer } from './support/server.ts';

const readFixture = (name) =>
  zstdDecompressSync(readFileSync(join(import.meta.dirname, 'fixtures/format-1', `${name}.zst`)));

const expected = JSON.parse(readFixture('expected.json'));

/** Drops `outdated`, which depends on the bundled model, and tolerates floating-point error. */
function toResponseMatcher(response) {
  return JSON.parse(JSON.stringify(response), (key, value) => {
    if (key === 'outdated') return undefined;
    return typeof value === 'number' ? expect.closeTo(value, 6) : value;
  });
}

/**
 * Compares only the format 1 columns, because a migration may add others. Also checks that the file
 * keeps the DuckDB storage version that the format 1 release can read.
 */
async function expectTables(storePath, expectedTables) {
  const instance = await DuckDBInstance.create(storePath, { access_mode: 'READ_ONLY' });
  const connection = await instance.connect();
  try {
    const version = await connection.runAndReadAll(`
      SELECT tags['storage_version'] FROM duckdb_databases() WHERE NOT internal`);
    expect(version.getRows()).toEqual([['v1.0.0+']]);
    for (const [name, { columns, rows }] of Object.entries(expectedTables)) {
      const condition = name === 'migrations' ? 'version = 1' : 'true';
      const columnList = columns.map((column) => `"${column}"`).join(', ');
      const query = `SELECT ${columnList} FROM ${name} WHERE ${condition} ORDER BY ALL`;
      expect((await connection.runAndReadAll(query)).getRowsJson(), name).toEqual(rows);
    }
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

describe.each([
  ['a store after a clean shutdown', 'store.duckdb'],
  ['a store with the write-ahead log of a killed server', 'killed.duckdb'],
  ['a restored backup', 'backup.duckdb'],
])('%s', (_, fixtureName) => {
  let env, storePath, server, api;

  async function startServer() {
    server = await startTestServer({ env, background: false, users: false });
    api = createTokenClient(server.url, expected.token);
  }

  async function stopServer() {
    await server?.stop();
    server = undefined;
  }

  beforeAll(async () => {
    env = { STANCEVANE_DATA: await createTemporaryDirectory() };
    storePath = join(env.STANCEVANE_DATA, 'stancevane.duckdb');
    if (fixtureName === 'backup.duckdb') {
      const backupPath = join(env.STANCEVANE_DATA, fixtureName);
      await writeFile(backupPath, readFixture(fixtureName));
      expect(await runCli(['restore', backupPath], { env })).toMatchObject({ code: 0 });
    } else {
      await writeFile(storePath, readFixture(fixtureName));
    }
    if (fixtureName === 'killed.duckdb') {
      await writeFile(`${storePath}.wal`, readFixture('killed.duckdb.wal'));
    }
    await startServer();
  });
  afterAll(async () => {
    await stopServer();
    await rm(env.STANCEVANE_DATA, { recursive: true });
  });

  test('keeps every row of every table', async () => {
    await stopServer();
    await expectTables(storePath, expected.tables[fixtureName]).finally(startServer);
  });

  test('is copied before its migration, for a rollback to the format 1 release', async () => {
    const backupDirectory = join(env.STANCEVANE_DATA, 'backups');
    const copyName = (await readdir(backupDirectory)).find((name) => name.startsWith('version-1-'));
    // No backup contains author estimates.
    const { author_estimates, ...tables } = expected.tables[fixtureName];
    await expectTables(join(backupDirectory, copyName), tables);
  });

  test('returns the same API responses, with the stored API token', async () => {
    for (const [path, response] of Object.entries(expected.responses)) {
      expect(await api(`GET ${path}`), path).toMatchObject(toResponseMatcher(response));
    }
  });

  test('accepts the stored passwords', async () => {
    for (const name of ['admin', 'operator', 'analyst']) {
      const body = { name, password: expected.password };
      expect(await api('POST /api/session', { body })).toMatchObject({ name, role: name });
    }
  });

  test('detects re-imported posts as duplicates, and skips the erased author', async () => {
    const { platform, id, pseudonym, postCount } = expected.erasedAuthor;
    await server.addPosts(expected.records);
    const [latestImport] = await api('GET /api/imports');
    expect(latestImport).toMatchObject({
      new: 0,
      duplicate: expected.records.length - postCount,
      skipped: postCount,
      rejected: 0,
    });
    expect(await api('POST /api/erasures/preview', { body: { platform, id } })).toMatchObject({
      author: pseudonym,
      posts: 0,
      erased: true,
    });
  });

  test('links a new post to stored ones by the same hashes, and keeps it on reopening', async () => {
    const original = expected.records.find(({ platform }) => platform === 'weibo');
    const reply = { ...original, id: 'a-reply-after-the-upgrade', replyTo: original.id };
    await server.addPosts([reply]);
    const input = { params: { id: 2 }, query: { limit: 500 } };
    const { posts } = await api('GET /api/topics/:id/posts', input);
    const postId = posts.find(({ externalId }) => externalId === reply.id).id;
    await api('PUT /api/topics/:id/labels/:postId', {
      params: { ...input.params, postId },
      body: { stance: 'neutral' },
    });

    await stopServer();
    await startServer();
    const { store } = server.app;
    const comparison = await store.one(sql`
      SELECT reply.author = original.author AS sameAuthor,
             reply.author_hash = original.author_hash AS sameAuthorHash,
             reply.words_hash = original.words_hash AS sameTextHash
      FROM posts AS reply JOIN posts AS original ON original.key = reply.parent_key
      WHERE reply.id = ${postId} AND original.external_id = ${original.id}`);
    expect(comparison).toEqual({ sameAuthor: true, sameAuthorHash: true, sameTextHash: true });
    expect((await api('GET /api/topics/:id/posts', input)).posts).toContainEqual(
      expect.objectContaining({ id: postId, stance: 'neutral', decidedBy: 'analyst' }),
    );
  });

  test('continues each id sequence past the stored ids', async () => {
    const { store } = server.app;
    const idColumns = await store.all(sql`
      SELECT table_name AS tableName, column_default AS nextId FROM duckdb_columns()
      WHERE column_default LIKE 'nextval%'`);
    expect(idColumns.map(({ tableName }) => tableName)).toContain('posts');
    for (const { tableName, nextId } of idColumns) {
      const { isUnused } = await store.one(sql`
        SELECT ${toRawSql(nextId)} > coalesce(max(id), 0) AS isUnused FROM ${toRawSql(tableName)}`);
      expect(isUnused, tableName).toBe(true);
    }
  });
});
