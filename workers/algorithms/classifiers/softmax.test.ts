import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeSoftmax, createDenseRow, predictSoftmax, trainSoftmax } from './softmax.ts';

const closeToAll = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

test('softmax handles very large and infinite logits', () => {
  const probabilities = computeSoftmax([1000, 1000 + Math.log(3), -Infinity]);
  expect(probabilities).toEqual(closeToAll([0.25, 0.75, 0], 9));
});

test('without features it learns the weighted shares of the classes', () => {
  const rows = [createDenseRow([]), createDenseRow([]), createDenseRow([])];
  const training = { rows, labels: [0, 1, 2], classes: 3, features: 0, l2: 1 };
  const model = trainSoftmax({ ...training, weights: [1, 2, 7] });
  expect(predictSoftmax(model, rows[0])).toEqual(closeToAll([0.1, 0.2, 0.7]));
});

test('a sparse feature learns its own rate, and the model round-trips through JSON', () => {
  const [a, b] = [3, 900].map((index) => ({ indices: [index], values: [1] }));
  const rows = [a, a, a, a, b, b, b, b];
  const labels = [0, 0, 0, 1, 1, 1, 1, 0];
  const trained = trainSoftmax({ rows, labels, classes: 2, features: 1000, l2: 1e-9 });
  const model = JSON.parse(JSON.stringify(trained));
  expect(predictSoftmax(model, a)).toEqual(closeToAll([0.75, 0.25]));
  expect(predictSoftmax(model, b)).toEqual(closeToAll([0.25, 0.75]));
});

test('with no rows, the offsets determine the prediction', () => {
  const model = trainSoftmax({ rows: [], labels: [], classes: 2, features: 1, l2: 1 });
  const probabilities = predictSoftmax(model, createDenseRow([5]), [0, Math.log(4)]);
  expect(probabilities).toEqual(closeToAll([0.2, 0.8]));
});

test('training ends where the gradient of the stated loss is zero', async () => {
  const number = fc.integer({ min: -30, max: 30 }).map((tenths) => tenths / 10);
  const triple = fc.array(number, { minLength: 3, maxLength: 3 });
  const example = fc.record({
    values: triple,
    offset: triple,
    label: fc.nat(2),
    weight: fc.integer({ min: 1, max: 4 }),
  });
  const examples = fc.array(example, { minLength: 1, maxLength: 40 });
  await fc.assert(
    fc.property(examples, fc.constantFrom(0.01, 1, 100), (all, l2) => {
      const model = trainSoftmax({
        rows: all.map(({ values }) => createDenseRow(values)),
        labels: all.map(({ label }) => label),
        weights: all.map(({ weight }) => weight),
        offsets: all.map(({ offset }) => offset),
        classes: 3,
        features: 3,
        l2,
        tolerance: 1e-7,
      });
      for (const c of [0, 1, 2]) {
        const gradient = [...model.weights[c].map((weight) => l2 * weight), 0];
        for (const { values, offset, label, weight } of all) {
          const error =
            predictSoftmax(model, createDenseRow(values), offset)[c] - Number(c === label);
          for (const [f, value] of [...values, 1].entries()) gradient[f] += weight * error * value;
        }
        expect(gradient).toEqual(closeToAll([0, 0, 0, 0]));
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});
