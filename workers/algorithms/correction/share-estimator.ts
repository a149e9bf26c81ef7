/** The statistics of corrected shares. docs/review.md explains each step. */

import {
  addVectors,
  averageVectors,
  createRange,
  normalizeVector,
  subtractVectors,
  sumValues,
  sumWeightedVectors,
  transposeMatrix,
  type Vector,
} from '../math/matrix.ts';
import { computeWilsonInterval, Z_95 } from '../math/wilson.ts';
import { estimateShareShift } from './adjusted-counts.ts';
import type { LabelResidual, SampleFit } from './fit-sample.ts';

const PRIOR_SCALE = 0.5;
/** Variance for the drift of the model's errors, equal to that of samples of 100 and 50 posts. */
const DRIFT = { otherTime: 1 / 100, unsampled: 1 / 50 };

/** Scored posts of one cohort, with the mean of their calibrated probabilities. */
export interface Group {
  cohort: number;
  posts: number;
  mean: Vector;
}

export interface Cohort extends Group {
  /** The share of the cohort that was in the sampling frame. */
  covered: number;
}

export interface Estimate {
  shares: Vector;
  low: Vector;
  high: Vector;
  /** The share of the posts that were outside the sampling frame. */
  unsampled: number;
}

export function mergeGroups(groups: Group[]): Omit<Group, 'cohort'> {
  const [means, sizes] = [groups.map(({ mean }) => mean), groups.map(({ posts }) => posts)];
  return { posts: sumValues(sizes), mean: averageVectors(means, sizes) };
}

const getResiduals = (labelResiduals: LabelResidual[]) =>
  labelResiduals.map(({ residual }) => residual);
const computeBernoulliVariance = (share: number) => share * (1 - share);

/** Labelled posts count as labelled, and `unlabelledShare` as predicted plus the mean residual. */
function rectifyShares(
  mean: Vector,
  unlabelledShare: number,
  labelResiduals: LabelResidual[],
  weights?: number[],
): Vector {
  const inSample = labelResiduals.map(({ inSampleResidual }) => inSampleResidual);
  const errors = [inSample, getResiduals(labelResiduals)].map((rows) =>
    averageVectors(rows, weights),
  );
  return normalizeVector(
    sumWeightedVectors([mean, ...errors], [1, 1 - unlabelledShare, unlabelledShare]),
  );
}

/** Prediction-powered inference for the posts as they were sampled: the reference of all views. */
function estimateReference({ labelResiduals, shrinkPrediction }: SampleFit, cohorts: Cohort[]) {
  const size = labelResiduals.length;
  const labels = cohorts.map(
    ({ cohort }) => labelResiduals.filter((row) => row.cohort === cohort).length,
  );
  const means = cohorts.map((cohort) => cohort.mean);
  const mean = averageVectors(means, labels);
  const rates = cohorts.map(({ posts }, index) => (labels[index] as number) / posts);
  const unlabelledShare =
    sumValues(rates.map((rate, index) => (1 - rate) * (labels[index] as number))) / size;
  const shares = rectifyShares(shrinkPrediction(mean), unlabelledShare, labelResiduals);
  // Smoothing: as if the sample had one more misclassified post of each stance.
  const smoothed = normalizeVector(shares.map((share) => share + 1 / size));
  const errors = transposeMatrix(getResiduals(labelResiduals)).map(
    (residuals) => (sumValues(residuals.map((residual) => residual ** 2)) + 1) / size,
  );
  const margins = shares.map((share, index) => {
    const effectiveSize =
      (size * computeBernoulliVariance(smoothed[index] as number)) /
      ((errors[index] as number) * unlabelledShare);
    return computeMargins(share, effectiveSize);
  });
  return { size, mean, shares, smoothed, errors, unlabelledShare, margins, rates };
}

function computeMargins(share: number, size: number): { below: number; above: number } {
  const { low, high } = computeWilsonInterval(share, size);
  return { below: share - low, above: high - share };
}

/** Returns a function that estimates a view's shares from its groups and its sampled posts. */
export function createShareEstimator(fit: SampleFit, cohorts: Cohort[]) {
  const reference = estimateReference(fit, cohorts);
  const getSampling = (cohort: number) => {
    const index = cohorts.findIndex((candidate) => candidate.cohort === cohort);
    return { rate: reference.rates[index] ?? 0, covered: cohorts[index]?.covered ?? 0 };
  };

  /** Returns the view's distance from the sample (0..1), and its share outside the frame. */
  function compareWithSample(groups: Group[], posts: number) {
    let [overlap, sampled] = [0, 0];
    for (const group of groups) {
      const { rate, covered } = getSampling(group.cohort);
      overlap += group.posts * Math.min(rate / reference.size, 1 / posts);
      if (rate) sampled += (group.posts * covered) / posts;
    }
    return { distance: Math.max(0, 1 - overlap), unsampled: Math.max(0, 1 - sampled) };
  }

  /** Uses only the view's labels. `excessVariance` is relative to the whole sample's estimate. */
  function estimateDirectly(mean: Vector, posts: number, labelResiduals: LabelResidual[]) {
    if (!labelResiduals.length) return { shares: mean, excessVariance: Number.POSITIVE_INFINITY };
    const weights = normalizeVector(
      labelResiduals.map(({ cohort }) => 1 / getSampling(cohort).rate),
    );
    const noise = sumValues(weights.map((weight) => weight ** 2)) - 1 / posts;
    return {
      shares: rectifyShares(
        fit.shrinkPrediction(mean),
        1 - labelResiduals.length / posts,
        labelResiduals,
        weights,
      ),
      excessVariance:
        sumValues(reference.errors) *
        Math.max(0, noise - reference.unlabelledShare / reference.size),
    };
  }

  return (groups: Group[], labelResiduals: LabelResidual[]): Estimate => {
    const { posts, mean } = mergeGroups(groups);
    const { distance, unsampled } = compareWithSample(groups, posts);
    const { shift, variance } = estimateShareShift({
      responses: fit.responses,
      shares: reference.smoothed,
      gap: subtractVectors(mean, reference.mean),
      noise: distance / posts,
      priorScale: PRIOR_SCALE * distance ** 2,
    });
    const adjusted = normalizeVector(addVectors(reference.shares, shift));
    const computeDrift = (driftVariance: number, share: number) =>
      averageVectors([adjusted, reference.smoothed]).map(
        (p) => computeBernoulliVariance(p) * driftVariance * share ** 2,
      );
    const modelVariance = addVectors(variance, computeDrift(DRIFT.otherTime, distance));

    const direct = estimateDirectly(mean, posts, labelResiduals);
    const directWeight =
      ((1 - unsampled) * sumValues(modelVariance)) /
        (sumValues(modelVariance) + direct.excessVariance) || 0;
    const shares = normalizeVector(
      averageVectors([direct.shares, adjusted], [directWeight, 1 - directWeight]),
    );
    const extraVariance = sumWeightedVectors(
      [modelVariance, computeDrift(DRIFT.unsampled, unsampled)],
      [1 - directWeight, 1],
    );
    const combineMargins = (side: 'below' | 'above') =>
      createRange(3).map((index) =>
        Math.hypot(
          reference.margins[index]?.[side] ?? 0,
          computeMargins(shares[index] as number, posts)[side],
          Z_95 * Math.sqrt(extraVariance[index] as number),
        ),
      );
    return {
      shares,
      low: subtractVectors(shares, combineMargins('below')).map((value) => Math.max(0, value)),
      high: addVectors(shares, combineMargins('above')).map((value) => Math.min(1, value)),
      unsampled,
    };
  };
}
