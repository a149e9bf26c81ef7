/**
 * Probabilistic adjusted counts. A group's mean prediction is a mixture of the classes' mean
 * predictions, so the mixture weights can be solved for. A Bayesian linear model regularizes them
 * for small groups and for classes that the classifier barely separates.
 */
import {
  addVectors,
  averageVectors,
  computeOuterProduct,
  createOneHot,
  getDiagonal,
  type Matrix,
  multiplyMatrices,
  normalizeVector,
  solveLinearSystem,
  subtractVectors,
  sumValues,
  sumWeightedMatrices,
  sumWeightedVectors,
  transposeMatrix,
  type Vector,
} from '../math/matrix.ts';

/** The distribution of a classifier's held-out predictions for one class. */
export interface ClassResponse {
  examples: number;
  mean: Vector;
  covariance: Matrix;
}

/** `memberships` has one row per prediction: its example's weight in each class. */
export function computeClassResponses(predictions: Vector[], memberships: Vector[]) {
  return transposeMatrix(memberships).map((weights): ClassResponse => {
    const mean = averageVectors(predictions, weights);
    const deviations = predictions.map((prediction) => subtractVectors(prediction, mean));
    const squares = deviations.map((deviation) => computeOuterProduct(deviation, deviation));
    const covariance = sumWeightedMatrices(squares, normalizeVector(weights));
    return { examples: sumValues(weights), mean, covariance };
  });
}

export interface ShiftProblem {
  responses: ClassResponse[];
  /** The class shares of a reference group. */
  shares: Vector;
  /** The group's mean prediction minus the reference group's. */
  gap: Vector;
  /** The gap's variance as a multiple of one prediction's: 1 / size, against a large reference. */
  noise: number;
  /** The prior variance of the shift, as a multiple of the shares' largest possible variance. */
  priorScale: number;
}

/** Predictions sum to 1, so their covariance is singular without this. */
const JITTER = 1e-12;
const ITERATION_COUNT = 3;

/** Returns a group's class shares minus the reference group's, and the variance of each. */
export function estimateShareShift({ responses, shares, gap, noise, priorScale }: ShiftProblem) {
  const identity = shares.map((_, index) => createOneHot(index, shares.length));
  const means = responses.map(({ mean }) => mean);
  const covariances = responses.map(({ covariance }) => covariance);
  /** `responses` are estimated from few examples, and their error grows with the shift. */
  const computeResponseError = (squaredShifts: Vector) => {
    const weights = responses.map(({ examples }, c) => (squaredShifts[c] as number) / examples);
    return sumWeightedMatrices(covariances, weights);
  };

  let shift = shares.map(() => 0);
  let variance = shift;
  for (let iteration = 0; iteration < ITERATION_COUNT; iteration++) {
    const mixture = normalizeVector(addVectors(shares, shift));
    // The prior moves toward the estimate, or it would suppress a sharp rise of a rare class.
    const midpoint = averageVectors([shares, mixture]);
    const diagonal = identity.map((row) => midpoint.map((share, c) => share * (row[c] as number)));
    const outer = computeOuterProduct(midpoint, midpoint);
    const prior = sumWeightedMatrices([diagonal, outer], [priorScale, -priorScale]);
    const cross = multiplyMatrices(transposeMatrix(means), prior);
    const signal = multiplyMatrices(cross, means);
    const withinClass = sumWeightedMatrices(covariances, mixture);
    const terms = [signal, withinClass, computeResponseError(getDiagonal(prior)), identity];
    const gain = solveLinearSystem(sumWeightedMatrices(terms, [1, noise, 1, JITTER]), cross);
    shift = sumWeightedVectors(gain, gap);
    const shiftError = computeResponseError(shift.map((value) => value ** 2));
    const netCross = sumWeightedMatrices([cross, multiplyMatrices(shiftError, gain)], [1, -1]);
    const explained = multiplyMatrices(transposeMatrix(gain), netCross);
    variance = subtractVectors(getDiagonal(prior), getDiagonal(explained));
  }
  return { shift, variance: variance.map((value) => Math.max(0, value)) };
}
