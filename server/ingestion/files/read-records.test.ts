import { gzipSync } from 'node:zlib';
import ExcelJS from 'exceljs';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../common/file-limits.ts';
import { readBytes } from './read-records.ts';

async function readRows(content, { chunkSize = 2 ** 16, ...options } = {}) {
  const bytes = Buffer.from(content);
  async function* generateChunks() {
    for (let index = 0; index < bytes.length; index += chunkSize)
      yield bytes.subarray(index, index + chunkSize);
  }
  const rows = [];
  for await (const batch of readBytes(generateChunks(), options)) rows.push(...batch);
  return rows;
}
const readRecordValues = async (...input) =>
  (await readRows(...input)).map((row) => row.record ?? row.problem.en);
const readLineTexts = async (...input) =>
  (await readRows(...input)).map((row) => [row.line, row.record?.text ?? row.problem.en]);

const RECORDS = [
  { id: '7342000000000000123', text: '地铁涨价, "不"支持', time: '2024-03-05 08:30:00' },
  { id: '2', text: 'fine', time: '2024-03-16' },
];
const HEAD = 'id,text,time\n';
const BODY = '7342000000000000123,"地铁涨价, ""不""支持",2024-03-05 08:30:00\n2,fine,2024-03-16\n';
const CSV = HEAD + BODY;
const replaceDelimiter = (delimiter) => CSV.replace(/,(?! )/g, delimiter);
const LINES = RECORDS.map((record) => JSON.stringify(record));

test.each(
  Object.entries({
    csv: CSV,
    tabs: replaceDelimiter('\t'),
    semicolons: `sep=;\n${replaceDelimiter(';')}`,
    'spaces after commas': replaceDelimiter(', '),
    'CR line breaks': CSV.replaceAll('\n', '\r'),
    'title rows': `Comments, March\n\nExported:,2024-04-01\n${CSV},,\n  \n`,
    'repeated headings': `\ufeff${HEAD}${BODY.replace('\n', `\n\ufeff${HEAD}`)}`,
    GB18030: iconv.encode(CSV, 'gb18030'),
    'UTF-16LE': iconv.encode(replaceDelimiter('\t'), 'utf16le', { addBOM: true }),
    'UTF-16BE': iconv.encode(CSV, 'utf16be', { addBOM: true }),
    gzip: gzipSync(CSV),
    'JSON Lines': `\ufeff${LINES.join('\r\n\r\n')}`,
    'an id as a number': LINES.join('\n').replace(/"(\d{19})"/, '$1'),
    'an array': JSON.stringify(RECORDS),
    'an indented array with a trailing comma': JSON.stringify(RECORDS, null, 2).replace(
      /\n]$/,
      ',\n]',
    ),
    'indented objects': RECORDS.map((record) => JSON.stringify(record, null, 2)).join('\n'),
    'concatenated objects': LINES.join(''),
    'a wrapper': JSON.stringify({ message: 'ok', data: { list: RECORDS } }),
    'a wrapper with one record per line': `{"data": [\n${LINES.join(',\n')}\n]}`,
  }),
)('%s yields the same records for any chunk size', async (_, content) => {
  expect(await readRecordValues(content)).toEqual(RECORDS);
  expect(await readRecordValues(content, { chunkSize: 3 })).toEqual(RECORDS);
});

test('detects windows-1252, and GB18030 after a long ASCII prefix', async () => {
  expect(await readRecordValues(iconv.encode('text\nit’s a café\n', 'cp1252'))).toEqual([
    { text: 'it’s a café' },
  ]);
  const late = iconv.encode(`text\n${`${'a'.repeat(999)}\n`.repeat(2000)}好\n`, 'gb18030');
  expect((await readRecordValues(late)).at(-1)).toEqual({ text: '好' });
});

test('any text round-trips through JSON across chunk boundaries', async () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...'a好"\\{}[],:\n😀') }), {
    minLength: 1,
  });
  await fc.assert(
    fc.property(texts, fc.nat(60), fc.boolean(), async (generatedTexts, shift, asLines) => {
      const records = ['x'.repeat(2 ** 17 - 30 - shift), ...generatedTexts].map((text) => ({
        text,
      }));
      const content = asLines
        ? records.map((record) => JSON.stringify(record)).join('\r\n')
        : JSON.stringify(records, null, 1);
      expect(await readRecordValues(content)).toEqual(records);
    }),
    { seed: 4, numRuns: 40 },
  );
});

describe('an invalid row is rejected alone, with its line number', () => {
  test('CSV', async () => {
    expect(
      await readLineTexts('id,text\n1,"two\nlines"\n\n2,a,b\n3,5" tall\n4,"open\n5,e\n'),
    ).toEqual([
      [2, 'two\nlines'],
      [5, expect.stringMatching(/3 cells under 2 headings/)],
      [6, '5" tall'],
      [7, expect.stringMatching(/quote opens here/)],
    ]);
    expect(await readLineTexts('id,text\n1,"open\n2,said "no" twice\n3,c\n')).toEqual([
      [2, expect.stringMatching(/quote opens here.* up to 3/)],
      [4, 'c'],
    ]);
  });

  test('JSON Lines', async () => {
    expect(await readLineTexts('{"text":"a\n{"text":"b","n":NaN}\n\n7\n{"text":"c",}\n')).toEqual([
      [1, expect.stringMatching(/not valid JSON/)],
      [2, 'b'],
      [4, expect.stringMatching(/not a JSON object/)],
      [5, 'c'],
    ]);
  });

  test('JSON', async () => {
    expect(await readLineTexts('[\n{"text": oops},\n{"text":\n"b"},\n{"text": "c')).toEqual([
      [2, expect.stringMatching(/not valid JSON/)],
      [3, 'b'],
      [5, expect.stringMatching(/ends in the middle/)],
    ]);
  });
});

test.each([
  'id,text\n1,a\n2,ha',
  'id,text\n1,a\n2,"ha\n',
  '{"text":"a"}\n{"text":"ha',
  '[{"text":"a"},{"te',
])('omits the incomplete last row of the growing file %j', async (content) =>
  expect(await readLineTexts(content, { growing: true })).toEqual([[expect.any(Number), 'a']]),
);

test('a table without headings loses no row', async () => {
  expect((await readRecordValues(BODY)).map((record) => record['column 2'])).toEqual(
    RECORDS.map(({ text }) => text),
  );
});

test('a workbook: dates, formulas, rich text, several sheets and long Chinese', async () => {
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet('Notes').addRows([['Exported on Tuesday'], ['See the next sheet']]);
  const long = Array.from({ length: 300 }, (_, index) => `${index}${'地铁涨价'.repeat(50)}`);
  workbook
    .addWorksheet('Comments')
    .addRows([
      ['March'],
      [],
      ['id', 'text', 'time'],
      [
        4750000000000001,
        { richText: [{ text: 'a &amp;' }, { text: ' b' }] },
        new Date('2024-03-05T08:30Z'),
      ],
      [2, { formula: '"c"', result: 'c' }, new Date('2024-03-16')],
      ...long.map((text) => [3, text]),
    ]);
  const rows = await readRows(await workbook.xlsx.writeBuffer());
  expect(rows.slice(0, 2)).toMatchObject([
    { line: 4, record: { id: '4750000000000001', text: 'a &amp; b', time: '2024-03-05 08:30:00' } },
    { line: 5, record: { id: '2', text: 'c', time: '2024-03-16' } },
  ]);
  expect(rows.slice(2).map(({ record }) => record.text)).toEqual(long);
});

describe('limits', () => {
  const long = 'a'.repeat(LIMITS.rowCharacters + 2 ** 18);
  const deep = `{"text":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;

  test('in JSON Lines, only the row that exceeds a limit is rejected', async () => {
    expect(await readLineTexts(`{"text":"a"}\n{"text":"${long}"}\n${deep}\n{"text":"b"}`)).toEqual([
      [1, 'a'],
      [2, expect.stringMatching(/longer than 8 million/)],
      [3, expect.stringMatching(/64 levels/)],
      [4, 'b'],
    ]);
  });

  test.each([
    ['a long CSV row', `id,text\n1,${long}`, /Line 2: .*longer than 8 million/],
    ['a long JSON row', `[{"text":"${long}"}]`, /longer than 8 million/],
    ['deep JSON', `[${deep}]`, /64 levels/],
    ['deep lists', '['.repeat(100_000), /64 levels/],
    ['many columns', `id,text${',a'.repeat(3000)}\n`, /2,000 columns/],
    ['a truncated gzip file', gzipSync(CSV).subarray(0, 40), /gzip file is damaged/],
    ['a truncated workbook', 'PK\x03\x04 and no more', /workbook is damaged/],
    ['zstd', Buffer.from('28b52ffd00', 'hex'), /zstd -d/],
    ['a binary file', Buffer.alloc(5000), /not a CSV/],
  ])('rejects %s', (_, content, reason) => expect(readRows(content)).rejects.toThrow(reason));

  test('a wrapper may be larger than a row', async () => {
    const weibo = Array.from({ length: 100 }, (_, id) => ({ id, content: 'a'.repeat(90_000) }));
    const records = await readRecordValues(
      JSON.stringify({ user: { id: 7 }, weibo, more: { a: [1] } }),
    );
    expect(records).toEqual(weibo.map((post) => ({ user: { id: 7 }, ...post })));
  });
});
