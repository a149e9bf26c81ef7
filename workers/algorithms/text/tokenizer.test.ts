import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { segmentText, tokenizeText } from './tokenizer.ts';

test.each([
  ['I DON’T like the new ＴＲＡＭＳ!', ['i', "don't", 'like', 'the', 'new', 'trams']],
  ['我们支持政府的决定', ['我们', '支持', '政府', '的', '决定']],
  ['喜欢iPhone15，价格5,999.5元❤️', ['喜欢', 'iphone15', '价格', '5,999.5', '元']],
  ['看看http://t.cn/A6x9很好 @某位网友：同意', ['看看', '很', '好', '同意']],
  ['@a.bsky.social @b@example.org #Trams café', ['trams', 'café']],
  ['', []],
])('splits %j', (text, words) => {
  expect(tokenizeText(text)).toEqual(words);
});

test('punctuation and mentions end a phrase', () => {
  const words = segmentText('late again, thanks @airline crew');
  expect(words.map(({ continues }) => continues)).toEqual([false, true, false, false]);
});

test('a very long text loses no word', () => {
  expect(tokenizeText('我们支持'.repeat(25_000))).toHaveLength(50_000);
});

test('no word is empty or contains a space', async () => {
  const check = (text) => tokenizeText(text).every((word) => /^\S+$/.test(word));
  await fc.assert(fc.property(fc.string({ unit: 'grapheme' }), check), { seed: 1 });
});
