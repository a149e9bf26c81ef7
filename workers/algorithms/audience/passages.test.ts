import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRange } from '../math/matrix.ts';
import { getTextLevel, splitPassages } from './passages.ts';

test('passages are a prefix of the text, and split no surrogate pair', async () => {
  const piece = fc.constantFrom('word ', '天气', '😀', 'x'.repeat(300));
  const property = fc.property(
    fc.array(piece, { minLength: 1, maxLength: 900, size: 'max' }),
    (pieces) => {
      const passages = splitPassages(pieces.join(''));
      expect(pieces.join('').startsWith(passages.join(''))).toBe(true);
      expect(passages.every((passage) => passage.isWellFormed())).toBe(true);
      expect(getTextLevel(passages.length)).toBeGreaterThanOrEqual(0);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('levels rise with the number of passages', () => {
  const levels = createRange(9).map((index) => getTextLevel(index + 1));
  expect(levels).toEqual([0, 1, 1, 2, 2, 2, 3, 3, 3]);
});
