import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCount } from './count.ts';

const seeded = { seed: 4, numRuns: 1000 };

test.each([
  ['1.2万', 12_000],
  ['1.234万', 12_340],
  ['100万+', 1_000_000],
  ['1.5亿', 150_000_000],
  ['3w', 30_000],
  ['1,2K', 1200],
  ['10+', 10],
  ['12.0', 12],
  ['1,234.00', 1234],
  ['1.2E+3', 1200],
  ['１２', 12],
  ['-3', -3],
  [0, 0],
])('%s is %i', (value, count) => expect(parseCount(value)).toBe(count));

test.each(['', 'None', 'NaN', 'Infinity', '#DIV/0!', '赞', '1,2,3', '2024-03-05', true, 1e300])(
  '%s is unknown',
  (value) => expect(parseCount(value)).toBeUndefined(),
);

test("any count round-trips through any locale's digit grouping", async () => {
  const locales = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'en-IN', 'zh-CN', 'de-CH');
  await fc.assert(
    fc.property(
      fc.nat(),
      locales,
      (count, locale) => parseCount(count.toLocaleString(locale)) === count,
    ),
    seeded,
  );
});

test('any input yields an integer or undefined', async () => {
  const countLike = fc.string({ unit: fc.constantFrom(...'0159.,e+- 万k') });
  await fc.assert(
    fc.property(fc.oneof(countLike, fc.string({ unit: 'binary' }), fc.double()), (value) =>
      Number.isSafeInteger(parseCount(value) ?? 0),
    ),
    seeded,
  );
});
