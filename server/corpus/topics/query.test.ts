import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { AppError } from '../../../common/errors.ts';
import { sql } from '../../platform/database/sql.ts';
import { IN_MEMORY, openStore } from '../../platform/database/store.ts';
import { normalizeSearchText } from '../text/search-text.ts';
import { parseQuery } from './query.ts';
import { buildRuleCondition } from './rule.ts';

const store = await openStore(IN_MEMORY);
afterAll(() => store.close());

async function matches(query, text, platform = 'x') {
  const posts = sql`(SELECT ${normalizeSearchText(text)} AS folded, ${platform} AS platform) AS posts`;
  const row = await store.one(
    sql`SELECT ${buildRuleCondition({ kind: 'keywords', query })} AS found FROM ${posts}`,
  );
  return row.found;
}

test.each([
  ['art', 'Modern ART!', true],
  ['art', 'a party', false],
  ['caf', 'a café', false],
  ['vaccin*', 'Vaccines work', true],
  ['疫苗', '今天打了疫苗，没事', true],
  ['AI', '用ＡＩ写作', true],
  ['AI', '发email给我', false],
  ['iphone', 'my iPhone15', true],
  ['"iphone 15"', 'iPhone15很好', true],
  ['"iphone 15"', 'iphone 150', false],
  ['"stay home"', '#StayHome', true],
  ['"stay home"', 'home is where I stay', false],
  ['stay home', 'home is where I stay', true],
  ['tram, bus', 'the bus', true],
  ['电车，公交、地铁', '坐地铁', true],
  ['tram\nbus\n', 'the bus', true],
  ['(tram OR bus)\nAND fare', 'bus fare', true],
  ['（电车 或 公交） 且 票价', '公交真好', false],
  ['tram or bus and fare', 'a tram', true],
  ['apple NOT pie', 'apple pie', false],
  ['apple -pie', 'apple watch', true],
  ['covid-19', 'COVID-19 news', true],
  ['"not good"', 'this is not good', true],
  ['c++', 'I like C++.', true],
  ['a.b', 'axb', false],
  ["it's", "well it's here", true],
  ['100%', '100 apples', false],
])('%j in %j: %s', async (query, text, expected) => {
  expect(await matches(query, text)).toBe(expected);
});

test('English words are found in Weibo text whose spaces were deleted', async () => {
  expect(await matches('ipad', '新买的iPadPro不错', 'weibo')).toBe(true);
  expect(await matches('ford', 'Stanford大学')).toBe(false);
});

test.each([
  ['tram AND', 9, /keyword is missing/],
  ['tram AND (bus OR car', 10, /never closed/],
  ['tram) bus', 5, /closes nothing/],
  ['a "b c', 3, /quotation/],
  ['OR bus', 1, /keyword is missing/],
  ['""', 1, /keyword is missing/],
  ['('.repeat(500), 22, /nesting/],
])('%j is wrong at character %i', (query, position, cause) => {
  expect(() => parseQuery(query)).toThrow(`At character ${position}:`);
  expect(() => parseQuery(query)).toThrow(cause);
});

test('any query either runs or names its fault', async () => {
  const piece = fc.oneof(
    fc.constantFrom(
      ' AND ',
      ' OR ',
      ' NOT ',
      '(',
      ')',
      '"',
      '-',
      '*',
      ',',
      ' ',
      '\\',
      "'",
      '?',
      '[',
      '电车',
    ),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  await fc.assert(
    fc.property(fc.array(piece), async (pieces) => {
      const outcome = await matches(pieces.join(''), 'a 电车').catch((error) => error);
      expect(typeof outcome === 'boolean' || outcome instanceof AppError).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});
