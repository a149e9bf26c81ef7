import { type ClassResponse, estimateShareShift } from '../correction/adjusted-counts.ts';
import {
  addVectors,
  averageVectors,
  normalizeVector,
  subtractVectors,
  sumValues,
  sumWeightedMatrices,
  sumWeightedVectors,
  type Vector,
} from '../math/matrix.ts';
import type { ErrorModel } from './model.ts';

/** A group's authors at one text level, with the mean of their class probabilities. */
export interface LevelSummary {
  level: number;
  authors: number;
  mean: Vector;
}

/** The widest prior: an audience may differ arbitrarily from the training authors. */
const PRIOR_SCALE = 1;

const getMeans = (items: { mean: Vector }[]) => items.map(({ mean }) => mean);

/** Returns a group's class shares, corrected for the ensemble's errors, and their variances. */
export function estimateClassPrevalence({ shares, levels }: ErrorModel, group: LevelSummary[]) {
  const authors = sumValues(group.map((part) => part.authors));
  const levelShares = group.map((part) => part.authors / authors);
  const responses = shares.map((_, classIndex): ClassResponse => {
    const levelResponses = group.map(({ level }) => levels[level]?.[classIndex] as ClassResponse);
    const weights = levelResponses.map(({ examples }, i) => (levelShares[i] as number) / examples);
    const covariances = levelResponses.map(({ covariance }) => covariance);
    return {
      examples: 1 / sumValues(weights),
      mean: sumWeightedVectors(getMeans(levelResponses), levelShares),
      covariance: sumWeightedMatrices(covariances, levelShares),
    };
  });
  const groupMean = averageVectors(getMeans(group), levelShares);
  const { shift, variance } = estimateShareShift({
    responses,
    shares,
    gap: subtractVectors(groupMean, averageVectors(getMeans(responses), shares)),
    noise: 1 / authors + 1 / sumValues(responses.map(({ examples }) => examples)),
    priorScale: PRIOR_SCALE,
  });
  return { authors, shares: normalizeVector(addVectors(shares, shift)), variance };
}
