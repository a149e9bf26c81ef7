import { readdir, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createSource } from '../server/corpus/sources/sources.ts';
import { createImport } from '../server/ingestion/imports/import-records.ts';
import { storeRecords } from '../server/ingestion/imports/store-records.ts';
import { writeNamedValue } from '../server/platform/database/named-values.ts';
import { sql } from '../server/platform/database/sql.ts';
import { fromJsonLines, runCli, toJsonLines } from './support/cli.ts';
import { startTestServer } from './support/server.ts';

let server;
beforeAll(async () => {
  server = await startTestServer({ background: false });
});
afterAll(() => server.stop());

const postedAt = '2024-03-05T08:30:00Z';
const buildPost = (id, fields) => ({
  id: `long-enough-${id}`,
  text: `text ${id}`,
  postedAt,
  ...fields,
});

async function uploadFile(content, name = 'posts.csv') {
  const file = new Blob([Array.isArray(content) ? toJsonLines(content) : content]);
  return (await server.api('POST /api/uploads', { query: { name }, upload: file })).id;
}

async function importContent(content, body = {}) {
  const uploadId = await uploadFile(content);
  const { id } = await server.api('POST /api/imports', { body: { uploadId, ...body } });
  const getImport = () => server.api('GET /api/imports/:id', { params: { id } });
  await expect.poll(async () => (await getImport()).progress, { timeout: 30_000 }).toBeUndefined();
  return getImport();
}

const listSourcePosts = (sourceId) =>
  server.app.store.all(sql`
    FROM posts WHERE id IN (SELECT post_id FROM origins WHERE source_id = ${sourceId}) ORDER BY id`);

const listTopicPosts = (topic) =>
  server.app.store.all(sql`
    SELECT text, status, engagement, topic_posts.source_id FROM topic_posts
    JOIN posts ON id = post_id WHERE topic_id = ${topic.id} ORDER BY id`);

const createTopic = (rule) =>
  server.api('POST /api/topics', { body: { name: 'T', target: 't', timeZone: 'UTC', rule } });

test('every row is counted, and rejected rows contain no personal fields', async () => {
  const lines = toJsonLines([
    buildPost('a', { author: 'Secret Name' }),
    buildPost('a', { author: 'Secret Name', likes: 5 }),
    { user_id: '1', nickname: 'Secret Name', fans: 3 },
    buildPost('b', { author: 'Secret Name', avatar: 'secret.jpg', postedAt: 'soon', text: '=1+1' }),
  ]);
  const result = await importContent(`${lines}{"id": broken\n`);
  expect(result).toMatchObject({
    state: 'done',
    read: 5,
    new: 1,
    duplicate: 1,
    skipped: 1,
    rejected: 2,
  });

  const input = { params: { id: result.id }, query: { format: 'jsonl' } };
  const download = await server.api('GET /api/imports/:id/rejected', input);
  expect(fromJsonLines(await download.text())).toMatchObject([
    { line: 4, reason: expect.stringContaining('“soon”'), row: expect.stringContaining('=1+1') },
    { line: 5, reason: expect.stringContaining('not valid JSON'), row: '{"id": broken' },
  ]);
  const [stored] = await listSourcePosts(result.sourceId);
  const rejected = await server.app.store.all(sql`FROM rejected_rows ORDER BY line`);
  expect([stored.likes, rejected[0].author]).toEqual([5, stored.author]);
  expect(JSON.stringify([stored, rejected])).not.toMatch(/secret/i);
  expect(await readdir(join(server.dataDirectory, 'uploads'))).toEqual([]);
});

test('a re-collected post updates its counts and text, but an older or truncated copy does not', async () => {
  const buildCollection = (day, fields) => [
    buildPost('c', { collected_at: `2024-04-0${day}`, ...fields }),
  ];
  const { sourceId } = await importContent(buildCollection(2, { likes: 1, comments: 4 }));
  const topic = await createTopic({ kind: 'source', sourceId });
  const [before] = await listTopicPosts(topic);
  await importContent(buildCollection(4, { likes: 9, text: 'edited' }), { sourceId });
  await importContent(buildCollection(3, { likes: 2 }), { sourceId });
  await importContent(buildCollection(5, { text: 'edi...全文' }), { sourceId });
  await importContent(buildCollection(6, { text: '[removed]' }), { sourceId });
  expect(await listSourcePosts(sourceId)).toMatchObject([
    { likes: 9, comments: 4, text: 'edited' },
  ]);
  expect((await listTopicPosts(topic))[0].engagement).toBeGreaterThan(before.engagement);
});

test('duplicate texts count once, whether from a later import, an edit or a bare repost', async () => {
  const { sourceId } = await importContent([
    buildPost('k1', { text: 'a slogan' }),
    buildPost('k2'),
    buildPost('k3', { text: '转发微博', repost_of: 'long-enough-k5' }),
  ]);
  const { id } = await createTopic({ kind: 'source', sourceId });
  async function importAndCountDistinct(record) {
    await importContent([record], { sourceId });
    await server.app.store.run(sql`UPDATE topic_posts SET model_stance = 1 WHERE topic_id = ${id}`);
    const input = { params: { id }, query: { every: '1d', distinct: true } };
    return (await server.api('GET /api/topics/:id/trend', input)).buckets[0].sampleSize;
  }
  expect(await importAndCountDistinct(buildPost('k4', { text: 'text k2' }))).toBe(3);
  expect(await importAndCountDistinct(buildPost('k5', { text: 'another slogan' }))).toBe(3);
  expect(await importAndCountDistinct(buildPost('k1', { text: 'text k2' }))).toBe(2);
});

test('tables with row numbers as ids do not merge, and replies resolve within each', async () => {
  const buildCsv = (word) =>
    `id,text,date,reply_to\n1,${word},2024-03-05,\n2,yes,2024-03-0${word.length},1\n`;
  const trams = await importContent(buildCsv('trams'));
  const topic = await createTopic({ kind: 'keywords', query: 'trams' });
  expect(await importContent(buildCsv('ferries'))).toMatchObject({ new: 2 });
  expect(await importContent(buildCsv('trams'))).toMatchObject({ new: 0, duplicate: 2 });
  expect(await listTopicPosts(topic)).toMatchObject([{ text: 'trams' }, { text: 'yes' }]);
  const { sourceId } = trams;
  expect(await importContent(buildCsv('bus'), { sourceId })).toMatchObject({ new: 2 });
  expect(new Set((await listSourcePosts(sourceId)).map(({ key }) => key)).size).toBe(4);
});

test('a bare repost inherits the scoring text of an original that is imported later', async () => {
  const buildRepost = (id, originalId) =>
    buildPost(id, { text: '转发微博', repost_of: `long-enough-${originalId}` });
  const { sourceId } = await importContent([buildRepost('e', 'd'), buildRepost('f', 'e')]);
  const topic = await createTopic({ kind: 'source', sourceId });
  expect(await listTopicPosts(topic)).toMatchObject([{ status: 'empty' }, { status: 'empty' }]);
  await importContent([buildPost('d', { text: '反对涨价' })]);
  expect(await listSourcePosts(sourceId)).toMatchObject([
    { words: '反对涨价' },
    { words: '反对涨价' },
  ]);
  expect(await listTopicPosts(topic)).toMatchObject([{ status: 'pending' }, { status: 'pending' }]);
});

test('unknown columns are rejected until mapped, and the mapping is saved', async () => {
  const buildCsv = (text) => `Wer,Bemerkung,Wann\nSecret,${text},03/05/2024 08:30\n`;
  const id = await uploadFile(buildCsv('eins'));
  const previewUpload = (body) =>
    server.api('POST /api/uploads/:id/preview', { params: { id }, body });
  expect(await previewUpload({})).toMatchObject({
    format: null,
    posts: [],
    headings: { length: 3 },
  });
  await expect(server.api('POST /api/imports', { body: { uploadId: id } })).rejects.toThrow(
    /No column .* Wer, Bemerkung, Wann/,
  );
  const mapping = { text: 'Bemerkung', postedAt: 'Wann', author: 'Wer', dateOrder: 'dmy' };
  expect((await previewUpload({ mapping, timeZone: 'Europe/Berlin' })).posts).toMatchObject([
    { text: 'eins', postedAt: '2024-05-03T06:30:00.000Z' },
  ]);
  await server.api('DELETE /api/uploads/:id', { params: { id } });
  await importContent(buildCsv('eins'), { mapping });
  const { sourceId } = await importContent(buildCsv('zwei'));
  expect(await listSourcePosts(sourceId)).toMatchObject([{ text: 'zwei', columns: null }]);
});

test('a preview returns the effective mapping and the scoring text', async () => {
  const id = await uploadFile([
    buildPost('s', { author: 'a' }),
    buildPost('t', { text: '转发微博', repost_of: 'long-enough-s' }),
  ]);
  expect(await server.api('POST /api/uploads/:id/preview', { params: { id } })).toMatchObject({
    mapping: { text: 'text', author: 'author', replyTo: 'repost_of', likes: null },
    posts: [{ words: 'text s' }, { words: 'text s' }],
  });
});

test('deleting an import or source deletes only the posts without another origin', async () => {
  const first = await importContent([
    buildPost('g', { text: 'gondola' }),
    buildPost('h', { text: 'gondola too' }),
  ]);
  const second = await importContent([buildPost('h', { text: 'gondola too' }), buildPost('i')]);
  const keywordTopic = await createTopic({ kind: 'keywords', query: 'gondola' });
  const sourceTopic = await createTopic({ kind: 'source', sourceId: first.sourceId });
  const getSourcePostCounts = async () =>
    (await server.api('GET /api/sources')).slice(-2).map(({ posts }) => posts);
  expect(await getSourcePostCounts()).toEqual([2, 2]);

  const params = { id: first.id };
  expect(await server.api('DELETE /api/imports/:id', { params })).toEqual({ deletedPosts: 1 });
  expect(await getSourcePostCounts()).toEqual([0, 2]);
  expect(await listTopicPosts(keywordTopic)).toMatchObject([
    { text: 'gondola too', source_id: second.sourceId },
  ]);
  expect(await listTopicPosts(sourceTopic)).toEqual([]);

  const deleted = await server.api('DELETE /api/sources/:id', { params: { id: second.sourceId } });
  expect([deleted, await listTopicPosts(keywordTopic)]).toEqual([{ deletedPosts: 2 }, []]);
});

test('a source lists its columns and infers its time zone from date-only timestamps', async () => {
  const postedAt = '2019-09-15T00:00:00+08:00';
  const games = ['甲', '乙', '乙'].map((game, index) => buildPost(`j${index}`, { game, postedAt }));
  const { sourceId: id } = await importContent(games);
  expect(await server.api('GET /api/sources/:id/columns', { params: { id } })).toEqual([
    {
      column: 'game',
      distinct: 2,
      values: [
        { value: '乙', posts: 2 },
        { value: '甲', posts: 1 },
      ],
    },
  ]);
  expect((await server.getClient('analyst')('GET /api/sources')).at(-1)).toMatchObject({
    timeZone: 'Asia/Shanghai',
    newestPostAt: '2019-09-14T16:00:00.000Z',
  });
  expect((await listSourcePosts(id))[0].date_only).toBe(true);
});

test('only an admin keeps names, and that is audited', async () => {
  const namedPosts = [buildPost('k', { author: 'Public Name', url: 'https://example.com/k' })];
  const body = { uploadId: await uploadFile(namedPosts), keepNames: true };
  await expect(server.getClient('operator')('POST /api/imports', { body })).rejects.toThrow(
    /Only an admin/,
  );
  const { sourceId } = await importContent(namedPosts, { keepNames: true });
  expect(await listSourcePosts(sourceId)).toMatchObject([
    { author_name: 'Public Name', url: namedPosts[0].url },
  ]);
  expect(
    await server.app.store.all(sql`FROM audit WHERE action = 'source.keepNames'`),
  ).toHaveLength(1);
});

test('erased authors and posts past retention are skipped', async () => {
  const { store } = server.app;
  const { sourceId } = await importContent([buildPost('l', { author: 'gone' })]);
  await store.run(
    sql`INSERT INTO erased_authors VALUES (${(await listSourcePosts(sourceId))[0].author})`,
  );
  await writeNamedValue(store, 'retentionDays', 30);
  const now = { postedAt: Date.now() };
  const erasedAuthorPosts = [
    buildPost('m', { ...now, author: 'gone' }),
    buildPost('n', { postedAt: '?', author: 'gone' }),
  ];
  const result = await importContent([...erasedAuthorPosts, buildPost('o'), buildPost('p', now)]);
  await writeNamedValue(store, 'retentionDays', null);
  expect(result).toMatchObject({ read: 4, new: 1, skipped: 3 });
});

test("a live source's cursor and its posts commit together", async () => {
  const origin = await server.app.store.write(async (tx) => {
    const sourceId = await createSource(tx, { name: 'live', kind: 'http' });
    return { sourceId, importId: await createImport(tx, sourceId, 'live') };
  });
  const rows = [{ line: 1, record: buildPost('q') }];
  const failBeforeCommit = () => Promise.reject(new Error('no cursor'));
  await expect(storeRecords(server.app, origin, rows, failBeforeCommit)).rejects.toThrow(
    'no cursor',
  );
  expect(await storeRecords(server.app, origin, rows)).toMatchObject({ read: 1, new: 1 });
});

test('a truncated file fails its import, and the earlier rows stay stored', async () => {
  const compressed = gzipSync(
    toJsonLines(Array.from({ length: 30_000 }, (_, index) => buildPost(`r${index}`))),
  );
  const result = await importContent(compressed.subarray(0, compressed.length * 0.9));
  expect(result).toMatchObject({
    state: 'failed',
    failure: { en: expect.stringMatching(/gzip file is damaged/) },
  });
  expect(result.new).toBeGreaterThan(20_000);
});

test('an empty file and one over the size limit are rejected immediately', async () => {
  await expect(uploadFile('id,text\n')).rejects.toThrow('no rows');
  const headers = { authorization: `Bearer ${server.tokens.admin}`, 'content-length': 9 * 2 ** 30 };
  const uploadRequest = request(`${server.url}/api/uploads`, { method: 'POST', headers });
  const response = await new Promise((resolve) =>
    uploadRequest.on('response', resolve).write('id'),
  );
  expect([response.statusCode, await json(response)]).toMatchObject([
    413,
    { error: expect.stringContaining('8 GB') },
  ]);
  uploadRequest.destroy();
});

describe('the commands', () => {
  const input =
    'Remarks;when;likes\nfine;2024-03-05 08:30;1\nbad;never;\nfine;2024-03-05 08:30;2\n';
  const flags = ['--map', 'text=Remarks', '--map', 'postedAt=when', '--tz', 'Asia/Shanghai'];
  const rejectionMessage = 'Line 3: The time “never” is not a date that can be read.';

  test('read prints what would be stored, regardless of the system time zone', async () => {
    const { stdout, stderr } = await runCli(['read', '-', ...flags], {
      input,
      env: { TZ: 'Asia/Tokyo' },
    });
    expect(fromJsonLines(stdout)).toMatchObject([
      { text: 'fine', postedAt: '2024-03-05T00:30:00.000Z', likes: 2 },
    ]);
    expect(stderr).toBe(
      `${rejectionMessage}\n3 read: 1 new, 1 duplicate, 0 skipped, 1 rejected.\n`,
    );
  });

  test.each([
    ['with a running server', ''],
    ['without one', 'another'],
  ])('import works %s', async (_, subdirectory) => {
    const file = join(server.dataDirectory, 'remarks.csv');
    await writeFile(file, input);
    const env = { STANCEVANE_DATA: join(server.dataDirectory, subdirectory) };
    const { code, stdout, stderr } = await runCli(['import', file, ...flags], { env });
    expect(stderr).toContain(rejectionMessage);
    expect([code, JSON.parse(stdout)]).toMatchObject([
      0,
      { read: 3, new: 1, duplicate: 1, rejected: 1 },
    ]);
  });
});
