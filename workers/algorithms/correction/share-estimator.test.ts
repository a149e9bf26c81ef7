import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { STANCES } from '../../../common/stances.ts';
import { computeStanceShare, generateBiasedPredictions } from '../../../test/support/review.ts';
import { pickItems } from '../classifiers/folds.ts';
import {
  averageVectors,
  computeMean,
  createRange,
  normalizeVector,
  sumValues,
} from '../math/matrix.ts';
import { createSeededRandom } from '../math/random.ts';
import { applyCalibration } from './calibration.ts';
import { fitSample } from './fit-sample.ts';
import { sampleLowDiscrepancyIndices } from './sampling.ts';
import { createShareEstimator } from './share-estimator.ts';

const toLabelledPost = ({ probabilities, truth }) => ({
  probabilities: Object.values(probabilities),
  label: STANCES.indexOf(truth),
  cohort: 1,
});

/** Estimates the shares of `view`, which is either `posts` or a later, unsampled cohort. */
function estimateShares(posts, sample, view = posts) {
  const fit = fitSample(sample);
  const createGroup = (subset) => ({
    cohort: +(subset === posts),
    posts: subset.length,
    mean: averageVectors(
      subset.map((post) => applyCalibration(fit.calibration, post.probabilities)),
    ),
  });
  const estimator = createShareEstimator(fit, [{ ...createGroup(posts), covered: 1 }]);
  return estimator([createGroup(view)], view === posts ? fit.labelResiduals : []);
}

const simulatePosts = (shares, perDay, seed) =>
  generateBiasedPredictions({ days: 1, perDay, getShares: () => shares, seed });

test.each([
  [0.15, 0.2],
  [0.91, 0.04],
])('at shares %d and %d, error is below labels-only and coverage is nominal', (...trueShares) => {
  const runs = createRange(100).map((seed) => {
    const raw = simulatePosts(trueShares, 1000, -1 - seed);
    const [posts, truth] = [raw.map(toLabelledPost), computeStanceShare(raw, 'truth', 'favor')];
    const indices = sampleLowDiscrepancyIndices(200, posts.length, createSeededRandom(seed));
    const { shares, low, high } = estimateShares(posts, pickItems(posts, indices));
    const labelsOnly = computeStanceShare(pickItems(raw, indices), 'truth', 'favor');
    const isCovered = low[0] < truth && truth < high[0];
    return [Math.abs(shares[0] - truth), Math.abs(labelsOnly - truth), +isCovered];
  });
  const [correctedError, labelsOnlyError, coverage] = averageVectors(runs);
  expect(correctedError).toBeLessThan(labelsOnlyError);
  expect(coverage).toBeGreaterThanOrEqual(0.9);
});

test('with random predictions, the estimate equals the label shares', () => {
  const errors = createRange(20).map((seed) => {
    const random = createSeededRandom(seed);
    const posts = createRange(1000).map(() => ({
      probabilities: normalizeVector(createRange(3).map(() => random() ** 4)),
      label: random() < 0.9 ? 0 : 2,
      cohort: 1,
    }));
    const sample = posts.slice(0, 200);
    return Math.abs(
      estimateShares(posts, sample).shares[0] - computeMean(sample.map(({ label }) => +!label)),
    );
  });
  expect(computeMean(errors)).toBeLessThan(0.001);
});

test('detects a later increase of a stance that is rare in the sample', () => {
  const posts = simulatePosts([0.93, 0.05], 2000, 1).map(toLabelledPost);
  const laterPosts = simulatePosts([0.35, 0.05], 1000, 2).map(toLabelledPost);
  const estimates = createRange(20).map((seed) => {
    const sample = pickItems(
      posts,
      sampleLowDiscrepancyIndices(200, posts.length, createSeededRandom(seed)),
    );
    return estimateShares(posts, sample, laterPosts).shares[2];
  });
  expect(computeMean(estimates)).toBeGreaterThan(0.45);
});

test('for any input, shares sum to 1 and lie within their intervals', async () => {
  const probabilities = fc
    .array(fc.nat(3), { minLength: 3, maxLength: 3 })
    .filter(sumValues)
    .map(normalizeVector);
  const post = fc.record({ probabilities, label: fc.nat(2), cohort: fc.constant(1) });
  const subset = fc.array(post, { minLength: 1, maxLength: 4 });
  const property = fc.property(subset, subset, (templates, later) => {
    const posts = createRange(80).map((index) => templates[index % templates.length]);
    for (const view of [posts, later]) {
      const { shares, low, high } = estimateShares(posts, posts.slice(0, 50), view);
      expect(sumValues(shares)).toBeCloseTo(1, 9);
      for (const [index, share] of shares.entries()) {
        expect(low[index] <= share && share <= high[index]).toBe(true);
        expect(0 <= low[index] && low[index] < high[index] && high[index] <= 1).toBe(true);
      }
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
