import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getTopStance, STANCES } from '../../../common/stances.ts';
import { openEncoder } from './encoder.ts';
import { buildModelInput, MAX_TOKENS, normalizeModelInput } from './input.ts';
import { isReadable } from './language.ts';
import { locateModel, readModelJson } from './locate.ts';
import { createScorer } from './scorer.ts';

const model = await locateModel();
const encoder = await openEncoder(model);
const score = await createScorer(model, encoder);
const reference = await readModelJson(model.directory, 'reference.json');
const config = await readModelJson(model.directory, 'config.json');

function buildIds({ target, text, context }, contextLimits) {
  const pair = { target: normalizeModelInput(target), text: normalizeModelInput(text), context };
  return buildModelInput(encoder, pair, contextLimits).ids;
}

test.each(reference)("the token ids equal Python's: $text", (recorded) => {
  expect(buildIds(recorded, config.context_tokens)).toEqual(recorded.ids);
});

// Processors round differently, and dynamic int8 propagates each difference through the layers.
// That changes a borderline post by some points; a defect changes most posts by far more.
test.each(['int8', 'fp32'])("the probabilities agree with Python's %s model", async (kind) => {
  const differences = [];
  for (const recorded of reference) {
    const { probabilities } = await score(recorded.target, recorded.text, recorded.context);
    differences.push(
      ...STANCES.map((stance, index) => Math.abs(probabilities[stance] - recorded[kind][index])),
    );
  }
  expect(
    differences.reduce((sum, difference) => sum + difference) / differences.length,
  ).toBeLessThan(0.02);
  expect(Math.max(...differences)).toBeLessThan(0.15);
});

test('any input is within the token limits, and no text produces a special token', async () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('</s>', '<s>', '好。', ' '),
  );
  const text = fc.array(piece, { maxLength: 200, size: 'max' }).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.property(text, text, text, (target, post, ancestor) => {
      const pair = { target, text: post, context: [`a${ancestor}`, 'b', `c${ancestor}`] };
      const [ids, contextIds] = [buildIds(pair), buildIds(pair, { parent: 48, root: 32 })];
      expect(ids.length).toBeLessThanOrEqual(MAX_TOKENS);
      expect(ids.filter((id) => id === 0 || id === 2)).toEqual([0, 2, 2, 2]);
      expect(contextIds.length).toBeLessThanOrEqual(ids.length + 49 + 33);
      expect(contextIds.filter((id) => id === 0 || id === 2)).toEqual([0, 2, 2, 2, 2, 2]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('context is the parent, then the root, without empty texts', () => {
  const limits = { parent: 48, root: 32 };
  const buildWith = (context) => buildIds({ target: 'trams', text: 'Yes', context }, limits);
  const [parentId, rootId] = encoder.buildInput(encoder.tokenize('parent root')).ids.slice(1);
  const ids = buildWith([]);
  expect(buildWith(['root', 'other', 'parent'])).toEqual([...ids, parentId, 2, rootId, 2]);
  expect(buildWith(['', 'parent', 'https://example.org'])).toEqual([...ids, parentId, 2]);
});

test.each([
  [
    'the tram line',
    'We had soup for lunch and then it rained all afternoon. ',
    'The tram line is a dreadful waste of money. ',
    'against',
  ],
  ['有轨电车', '中午吃了面条，下午一直在下雨。', '有轨电车真是太棒了，我非常支持。', 'favor'],
])('a long post is scored on the passage about %s', async (target, filler, opinion, stance) => {
  const { probabilities } = await score(target, filler.repeat(40) + opinion + filler.repeat(40));
  expect(getTopStance(probabilities)).toBe(stance);
});

test('a score does not depend on what was scored before it', async () => {
  const first = await score('trams', 'Trams are fine, I suppose.');
  await score('别的话题', '完全无关的一段很长的文字。'.repeat(20));
  expect(await score('trams', 'Trams are fine, I suppose.')).toEqual(first);
});

test.each([
  ['Me encanta este juego', false],
  ['Je déteste cette nouvelle loi sur les retraites', false],
  ['政府の新型感染症対策に反対する', false],
  ['정말 좋아요', false],
  ['Это ужасно', false],
  ['terrible restaurant', true],
  ['果断买 Phone15 Pro Max 2TB', true],
  ['太好玩了 (ノ°Д°)ノ', true],
  ['這個政策真的很糟糕', true],
  ['👍👍', true],
])('"%s" is readable: %s', async (text, readable) => {
  expect(await isReadable(text, ['en', 'zh'])).toBe(readable);
});

test('a post in another language is marked unreadable', async () => {
  expect(await score('trams', 'Das ist eine sehr gute Idee')).toEqual({ status: 'unreadable' });
});

test('a directory without config.json is rejected', async () => {
  await expect(locateModel(import.meta.dirname)).rejects.toThrow(/has no config.json/);
});
