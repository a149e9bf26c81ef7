import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  averageVectors,
  createOneHot,
  createRange,
  normalizeVector,
  subtractVectors,
  sumValues,
} from '../math/matrix.ts';
import { computeClassResponses, estimateShareShift } from './adjusted-counts.ts';

const MEANS = [
  [0.6, 0.3, 0.1],
  [0.2, 0.6, 0.2],
  [0.1, 0.4, 0.5],
];
const covariance = createRange(3).map((row) =>
  createRange(3).map((column) => 0.01 * (3 * +(row === column) - 1)),
);
const createResponses = (means, examples) => means.map((mean) => ({ examples, mean, covariance }));
const shares = fc
  .array(fc.integer({ min: 1, max: 20 }), { minLength: 3, maxLength: 3 })
  .map(normalizeVector);

test('recovers the true shares of a large group', async () => {
  const property = fc.property(shares, shares, (reference, truth) => {
    const gap = subtractVectors(averageVectors(MEANS, truth), averageVectors(MEANS, reference));
    const responses = createResponses(MEANS, 1e9);
    const problem = { responses, shares: reference, gap, noise: 1e-9, priorScale: 1 };
    const { shift } = estimateShareShift(problem);
    const expected = subtractVectors(truth, reference);
    expect(shift).toEqual(expected.map((value) => expect.closeTo(value, 4)));
    expect(sumValues(shift)).toBeCloseTo(0, 6);
  });
  await fc.assert(property, { seed: 1 });
});

test('two classes have the textbook variance', () => {
  const covariance = [
    [0.04, -0.04],
    [-0.04, 0.04],
  ];
  const responses = [0.7, 0.3].map((p) => ({ examples: 1e9, mean: [p, 1 - p], covariance }));
  const problem = { responses, shares: [0.5, 0.5], gap: [0, 0], noise: 1 / 500, priorScale: 1e3 };
  const { variance } = estimateShareShift(problem);
  expect(variance[0]).toBeCloseTo(0.04 / 500 / 0.4 ** 2, 6);
});

test('an uninformative classifier gives no shift and the prior variance', () => {
  const responses = createResponses([MEANS[0], MEANS[0], MEANS[0]], 100);
  const gap = [0.05, -0.05, 0];
  const problem = { responses, shares: [0.5, 0.3, 0.2], gap, noise: 0.01, priorScale: 1 };
  const { shift, variance } = estimateShareShift(problem);
  expect([shift[0], variance[0]]).toEqual([expect.closeTo(0), expect.closeTo(0.25)]);
});

test("a class's response is the mean and covariance of its members", () => {
  const predictions = [0.9, 0.7, 0.2].map((p) => [p, 1 - p]);
  const memberships = [0, 0, 1].map((label) => createOneHot(label, 2));
  const [{ examples, mean, covariance }] = computeClassResponses(predictions, memberships);
  expect([examples, mean[0], covariance[0][1]]).toEqual([2, 0.8, expect.closeTo(-0.01, 9)]);
});
