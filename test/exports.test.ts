import { rm } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { parse } from 'csv-parse/sync';
import ExcelJS from 'exceljs';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { seedDataDirectory } from '../scripts/bench/seed.ts';
import { streamPosts } from '../server/delivery/exports/posts-table.ts';
import { getStorePath } from '../server/platform/data-directory.ts';
import { sql } from '../server/platform/database/sql.ts';
import { openStore } from '../server/platform/database/store.ts';
import { createIsoTimeFormatter } from '../server/platform/tables/iso-time.ts';
import { maskMentions } from '../server/platform/tables/mask-mentions.ts';
import { writeXlsx } from '../server/platform/tables/write-xlsx.ts';
import { fromJsonLines } from './support/cli.ts';
import { createTemporaryDirectory, startTestServer } from './support/server.ts';

let server, params;

const LONG_ID = '4987654321098765432';
const POSTS = [
  { id: LONG_ID, text: '回复@张三:支持，"很好"\n第二行 😀', stance: 'favor', likes: 3 },
  { id: 'b', text: '=1+1', stance: 'against' },
  { id: 'c', text: '@rider a < b & c _x0041_', stance: 'against' },
].map((post, index) => ({
  ...post,
  author: `name${index}`,
  postedAt: `2024-03-0${index + 1}T16:30:00Z`,
}));

beforeAll(async () => {
  server = await startTestServer({ background: false });
  const fields = { name: '电车 "a/b"', timeZone: 'Asia/Shanghai' };
  params = { id: (await server.addScoredTopic(POSTS, fields)).id };
});
afterAll(() => server.stop());

const downloadPosts = (query) =>
  server.getClient('analyst')('GET /api/topics/:id/posts/export', {
    params,
    query: { order: 'oldest', ...query },
  });
const readBytes = async (response) => Buffer.from(await response.arrayBuffer());
const parseCsv = (bytes) => parse(bytes, { bom: true, columns: true });
const loadWorkbook = (bytes) => new ExcelJS.Workbook().xlsx.load(bytes);

test('CSV is safe for Excel: it has a BOM, long ids stay exact, and formulas are escaped', async () => {
  const response = await downloadPosts();
  expect(decodeURIComponent(response.headers.get('content-disposition'))).toContain(
    '电车-a-b-posts-',
  );
  const bytes = await readBytes(response);
  expect([...bytes.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  expect(parseCsv(bytes)).toMatchObject([
    {
      id: `${LONG_ID}\t`,
      text: '回复@***:支持，"很好"\n第二行 😀',
      stance: 'favor',
      postedAt: '2024-03-02T00:30:00+08:00',
      likes: '3',
    },
    { text: "'=1+1", likes: '' },
    { text: "'@*** a < b & c _x0041_" },
  ]);
  expect(String(bytes)).not.toMatch(/name\d/);
});

test('xlsx keeps cell types, with times in the topic’s time zone', async () => {
  const [sheet] = (await loadWorkbook(await readBytes(await downloadPosts({ format: 'xlsx' }))))
    .worksheets;
  const getColumn = (heading) =>
    sheet.getColumn(sheet.getRow(1).values.indexOf(heading)).values.slice(2);
  expect(getColumn('id')).toEqual([LONG_ID, 'b', 'c']);
  expect(getColumn('text').slice(0, 2)).toEqual(['回复@***:支持，"很好"\n第二行 😀', '=1+1']);
  expect(getColumn('text')[2]).toContain('a < b & c');
  expect(getColumn('likes')).toEqual([3]);
  expect(getColumn('postedAt (Asia/Shanghai)')[0]).toEqual(new Date('2024-03-02T00:30:00Z'));
});

test('language=zh translates headings and stances, except in JSON Lines', async () => {
  const [row] = parseCsv(await readBytes(await downloadPosts({ language: 'zh' })));
  expect(row).toMatchObject({ 立场: '支持', 点赞数: '3' });
  const lines = await (await downloadPosts({ language: 'zh', format: 'jsonl' })).text();
  expect(fromJsonLines(lines)[0]).toMatchObject({ id: LONG_ID, stance: 'favor', pFavor: 0.8 });
});

test('filters apply, and the audit log records unmasked mentions', async () => {
  const query = { format: 'jsonl', stance: 'against', text: 'rider', mentions: true };
  const rows = fromJsonLines(await (await downloadPosts(query)).text());
  expect(rows.map(({ text }) => text)).toEqual([POSTS[2].text]);
  const [entry] = await server.api('GET /api/audit');
  expect(entry).toMatchObject({
    actor: 'analyst',
    action: 'export.download',
    detail: { mentions: 'shown' },
  });
  expect(entry.detail.query).toContain('stance=against');
  expect(JSON.stringify(entry)).not.toContain('rider');
});

test('an empty table keeps its headings, and an unknown format is rejected', async () => {
  const emptyFilter = { text: 'nowhere' };
  expect(await (await downloadPosts(emptyFilter)).text()).toMatch(/^"id","topic",.*\r\n$/);
  const workbook = await loadWorkbook(
    await readBytes(await downloadPosts({ ...emptyFilter, format: 'xlsx' })),
  );
  expect(workbook.worksheets[0].rowCount).toBe(1);
  await expect(downloadPosts({ format: 'pdf' })).rejects.toMatchObject({
    status: 400,
    field: 'format',
  });
});

test.each([
  ['/api/topics/:id/trend/export', { every: '1d' }, { favor: 1, favorShare: 1 }],
  ['/api/overview/export', {}, { against: 2, againstShare: 0.6667, allPosts: 3 }],
  ['/api/compare/export', { topics: [1] }, { every: 'total', sampleSize: 3 }],
  ['/api/hot/posts/export', {}, { id: LONG_ID, engagement: 3 }],
  ['/api/hot/authors/export', {}, { rank: 1, stance: 'favor', engagement: 3 }],
])('%s', async (path, query, expectedFirstRow) => {
  const response = await server.api(`GET ${path}`, {
    params,
    query: { ...query, format: 'jsonl' },
  });
  expect(fromJsonLines(await response.text())[0]).toMatchObject(expectedFirstRow);
});

test('an export too large to sort has every post once', async () => {
  const directory = await createTemporaryDirectory();
  await seedDataDirectory(directory, 51_000);
  const store = await openStore(getStorePath(directory));
  const ids = [];
  for await (const posts of streamPosts(store, sql`tp.topic_id = 1`, 'newest')) {
    ids.push(...posts.map(({ id }) => id));
  }
  await store.close();
  await rm(directory, { recursive: true });
  expect(ids).toHaveLength(51_000);
  expect(ids.every((id, index) => id === index + 1)).toBe(true);
});

describe('xlsx', () => {
  const buildSheet = (chunks) => ({ headings: ['n'], isTime: [], timeZone: 'UTC', chunks });

  test('rows past the row limit go to the next sheet, and invalid XML characters are handled', async () => {
    const rows = [[1], [2], [3], ['a\u0000\ud800\uffffb'], ['x'.repeat(40_000)]];
    const { worksheets } = await loadWorkbook(await buffer(writeXlsx(buildSheet([rows]), 3)));
    const cells = worksheets.map((sheet) => sheet.getColumn(1).values.slice(1));
    expect(cells).toEqual([
      ['n', 1, 2],
      ['n', 3, expect.stringMatching(/^a.+b$/)],
      ['n', 'x'.repeat(32_767)],
    ]);
  });

  test('stops reading rows when the consumer closes the stream', async () => {
    let isClosed = false;
    async function* generateInfiniteRows() {
      try {
        for (;;)
          yield await setTimeout(
            0,
            Array.from({ length: 500 }, () => [Math.random()]),
          );
      } finally {
        isClosed = true;
      }
    }
    for await (const _ of writeXlsx(buildSheet(generateInfiniteRows()))) break;
    await expect.poll(() => isClosed, { timeout: 20_000 }).toBe(true);
  });
});

test.each([
  ['//@李四_1：对 ＠王五 好', '//@***：对 @*** 好'],
  ['.@united hi@bob, @a.bsky.social and @b@example.org.', '.@*** hi@***, @*** and @***.'],
  ['write to a.b@example.org', 'write to ***@example.org'],
  ['https://x.com/bob/status/1 u/bobby', 'https://x.com/***/status/1 u/***'],
  ['meet @ 5', 'meet @ 5'],
])('masks %s', (text, expected) => {
  expect(maskMentions(text)).toBe(expected);
});

test('times have the zone’s offset across daylight saving transitions', async () => {
  const zones = fc.constantFrom('America/New_York', 'Australia/Lord_Howe', 'Asia/Kathmandu');
  const daysNearTransitions = fc
    .constantFrom('2024-03-09', '2024-04-05', '2024-11-02')
    .map(Date.parse);
  const checkFormattedTime = (zone, day, seconds) => {
    const instant = Temporal.Instant.fromEpochMilliseconds(day + 1000 * seconds);
    expect(createIsoTimeFormatter(zone)(instant.epochMilliseconds)).toBe(
      instant.toString({ timeZone: zone }),
    );
  };
  await fc.assert(fc.property(zones, daysNearTransitions, fc.nat(3 * 86_400), checkFormattedTime), {
    seed: 1,
  });
});
