import { appendFile, mkdir, rm, symlink, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { listLiveSources } from '../server/ingestion/sources/stored-sources.ts';
import { sql } from '../server/platform/database/sql.ts';
import { toJsonLines } from './support/cli.ts';
import { createTemporaryDirectory, startTestServer } from './support/server.ts';
import { buildPost, buildPosts, createLiveSourceClient } from './support/sources.ts';

let server, sources, rootDirectory;

beforeAll(async () => {
  [server, rootDirectory] = await Promise.all([startTestServer(), createTemporaryDirectory()]);
  sources = createLiveSourceClient(server);
});
afterAll(async () => {
  await server.stop();
  await rm(rootDirectory, { recursive: true });
});

async function writeTestFile(name, text) {
  await mkdir(dirname(join(rootDirectory, name)), { recursive: true });
  await writeFile(join(rootDirectory, name), text);
  return join(rootDirectory, name);
}
const addDirectorySource = (name) =>
  sources.add({ kind: 'folder', path: join(rootDirectory, name) });
const backdateFile = (file) => utimes(file, new Date('2024-03-05'), new Date('2024-03-05'));

describe('a watched directory', () => {
  test('reads appended lines in a subdirectory, and defers one truncated mid-character', async () => {
    const bytes = Buffer.from(`${toJsonLines(buildPosts(0, 4))}{"broken"}\n`);
    const splitIndex = bytes.indexOf('电', bytes.indexOf('Post 2')) + 1;
    const file = await writeTestFile('a/weibo/jsonl/today.jsonl', bytes.subarray(0, splitIndex));
    const { id, counts, importId } = await addDirectorySource('a');
    expect(counts).toMatchObject({ read: 2, new: 2 });
    await appendFile(file, bytes.subarray(splitIndex));
    await sources.waitUntilMatches(id, { counts: { read: 5, new: 4, rejected: 1 } });
    expect((await sources.listPosts(id))[2].text).toBe(buildPost(2).text);
    expect(
      await server.app.store.all(
        sql`SELECT sheet, line FROM rejected_rows WHERE import_id = ${importId}`,
      ),
    ).toEqual([{ sheet: join('weibo', 'jsonl', 'today.jsonl'), line: 5 }]);

    await writeFile(file, toJsonLines([buildPost(0, { likes: 7 }), ...buildPosts(1, 7)]));
    await sources.waitUntilMatches(id, { counts: { read: 9, new: 7, duplicate: 1 } });
    expect((await sources.listPosts(id))[0].likes).toBe(7);
  });

  test('stores only what is new in a JSON file that is rewritten in full', async () => {
    const buildJson = (to) => JSON.stringify(buildPosts(100, to), null, 2);
    const file = await writeTestFile('b/posts.json', buildJson(103).slice(0, -40));
    const { id, counts } = await addDirectorySource('b');
    expect(counts).toMatchObject({ read: 2, rejected: 0 });
    await writeFile(file, buildJson(105));
    expect((await sources.applyAction(id, 'fetch')).counts).toMatchObject({ read: 5, new: 5 });
  });

  test("defers a table's unterminated last row until the file stops changing", async () => {
    const file = await writeTestFile('c/posts.csv', 'id,time,text\nc1,2024-03-05 08:00,"two\nli');
    const { id, counts } = await addDirectorySource('c');
    expect(counts.read).toBe(0);
    await appendFile(file, 'nes"\nc2,2024-03-05 09:00,no line end');
    expect((await sources.applyAction(id, 'fetch')).counts.read).toBe(1);
    await backdateFile(file);
    await sources.applyAction(id, 'fetch');
    expect((await sources.listPosts(id)).map(({ text }) => text)).toEqual([
      'two\nlines',
      'no line end',
    ]);
  });

  test('reports a corrupt file, reads the others, and follows no symbolic link', async () => {
    await backdateFile(await writeTestFile('d/broken.jsonl.gz', Buffer.from('1f8b0800ff', 'hex')));
    await writeTestFile('d/good.jsonl', toJsonLines(buildPosts(200, 202)));
    await symlink(
      await writeTestFile('elsewhere/x.jsonl', toJsonLines(buildPosts(300, 301))),
      join(rootDirectory, 'd/x.jsonl'),
    );
    await symlink(join(rootDirectory, 'elsewhere'), join(rootDirectory, 'd/more'));
    const { counts, lastError } = await addDirectorySource('d');
    expect(counts.read).toBe(2);
    expect(lastError.words.en).toMatch(/^broken.jsonl.gz: /);
  });

  test('requires an admin, and cannot overlap the data directory', async () => {
    await symlink(server.dataDirectory, join(rootDirectory, 'link'));
    for (const endpoint of ['POST /api/live-sources', 'POST /api/live-sources/test']) {
      const callEndpoint = (role, path) =>
        server.getClient(role)(endpoint, {
          body: { name: 'x', connection: { kind: 'folder', path } },
        });
      await expect(callEndpoint('operator', rootDirectory)).rejects.toMatchObject({ status: 403 });
      for (const path of [
        server.dataDirectory,
        dirname(server.dataDirectory),
        join(rootDirectory, 'link'),
      ]) {
        await expect(callEndpoint('admin', path)).rejects.toThrow('own data');
      }
      await expect(callEndpoint('admin', 'test')).rejects.toThrow('full path');
    }
  });
});

describe('posts sent over HTTP', () => {
  const sendPosts = (id, text, role = 'operator') =>
    server.getClient(role)('POST /api/live-sources/:id/posts', {
      params: { id },
      upload: new Blob([text]),
    });

  test('are counted, and sending them twice adds nothing', async () => {
    const { id } = await sources.add({ kind: 'http' });
    expect(await sendPosts(id, JSON.stringify(buildPosts(400, 403)))).toMatchObject({
      read: 3,
      new: 3,
    });
    const [{ lastPostAt }] = (await listLiveSources(server.app.store)).slice(-1);
    expect(lastPostAt).toBeGreaterThan(0);
    const secondResult = await sendPosts(id, toJsonLines([buildPost(400), { text: 'no time' }]));
    expect(secondResult).toMatchObject({ read: 2, new: 0, duplicate: 1, rejected: 1 });
    expect(secondResult.firstProblem.en).toMatch(/^Line 2/);
    expect(Date.parse((await sources.get(id)).lastPostAt)).toBe(lastPostAt);

    await expect(sendPosts(id, '')).rejects.toThrow('no rows');
    await expect(sendPosts(id, '{}', 'analyst')).rejects.toMatchObject({ status: 403 });
    await sources.applyAction(id, 'pause');
    await expect(sendPosts(id, JSON.stringify(buildPost(404)))).rejects.toMatchObject({
      status: 409,
    });
  });

  test('keep names only if an admin sets keepNames, which is audited', async () => {
    const body = { name: 'named', connection: { kind: 'http' }, keepNames: true };
    const operatorApi = server.getClient('operator');
    await expect(operatorApi('POST /api/live-sources', { body })).rejects.toMatchObject({
      status: 403,
    });
    const { id } = await server.api('POST /api/live-sources', { body });
    await sendPosts(id, JSON.stringify(buildPost(600, { nickname: 'Ann' })));
    expect((await sources.listPosts(id))[0].authorName).toBe('Ann');

    const disableInput = { params: { id }, body: { ...body, keepNames: false } };
    await expect(operatorApi('PUT /api/live-sources/:id', disableInput)).rejects.toMatchObject({
      status: 403,
    });
    await server.api('PUT /api/live-sources/:id', disableInput);
    expect((await sources.listPosts(id))[0].authorName).toBeNull();
    const auditRows = await server.app.store.all(
      sql`SELECT actor, detail FROM audit WHERE action = 'source.keepNames' ORDER BY id`,
    );
    expect(auditRows).toEqual(
      [true, false].map((keepNames) => ({
        actor: 'admin',
        detail: { source: 'named', keepNames },
      })),
    );
  });
});
