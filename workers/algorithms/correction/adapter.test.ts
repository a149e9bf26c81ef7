import { expect, test } from 'vitest';
import { createOneHot, createRange } from '../math/matrix.ts';
import { createSeededRandom } from '../math/random.ts';
import { computeQuality, trainAdapter } from './adapter.ts';

test('macro-F1 has its known value', () => {
  const { accuracy, macroF1 } = computeQuality([0, 0, 0, 1, 2], [0, 0, 1, 1, 1]);
  expect([accuracy, macroF1]).toEqual([0.6, expect.closeTo((0.8 + 0.5 + 0) / 3, 9)]);
});

test('rejects corrections that would only contradict the model', () => {
  const random = createSeededRandom(1);
  const createExample = (predicted, label) => ({
    text: `post ${Math.floor(random() * 50)}`,
    probabilities: createOneHot(predicted, 3).map((isPredicted) => (isPredicted ? 0.8 : 0.1)),
    label,
  });
  const sample = createRange(120).map((index) =>
    createExample(index % 3, (index + +(random() < 0.2)) % 3),
  );
  const corrections = createRange(300).map((index) => createExample(index % 3, (index + 1) % 3));
  const { verdict, adapter } = trainAdapter({ sample, corrections });
  expect([verdict.adopted, verdict.labels, adapter]).toEqual([false, 120, null]);
});
