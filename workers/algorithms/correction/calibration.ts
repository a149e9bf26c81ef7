/** Calibrates the stance model's probabilities on one topic's labels. */

import {
  createDenseRow,
  predictSoftmax,
  type SoftmaxModel,
  trainSoftmax,
} from '../classifiers/softmax.ts';
import { addVectors, computeMean, createOneHot, createRange, type Vector } from '../math/matrix.ts';

/** A post with the model's probabilities and its label, both in the order of `STANCES`. */
export interface LabelledPrediction {
  probabilities: Vector;
  label: number;
}

/** Added before the logarithm, so that the most confident predictions do not dominate. */
export const PROBABILITY_FLOOR = 0.02;
const L2_PENALTY = 3;

export function computeLogits(probabilities: Vector): Vector {
  const logs = probabilities.map((probability) => Math.log(probability + PROBABILITY_FLOOR));
  return logs.map((log) => log - computeMean(logs));
}

/** One confident example per stance, so that a stance without labels has a non-zero probability. */
export const PSEUDO_EXAMPLES: LabelledPrediction[] = createRange(3).map((label) => ({
  label,
  probabilities: createOneHot(label, 3).map((isLabel) => (isLabel ? 0.9 : 0.05)),
}));

/** With few labels, this only shifts the class priors; with more it also learns the confusions. */
export function fitCalibration(sample: readonly LabelledPrediction[]): SoftmaxModel {
  const examples = [...sample, ...PSEUDO_EXAMPLES];
  const offsets = examples.map(({ probabilities }) => computeLogits(probabilities));
  const { weights, bias } = trainSoftmax({
    rows: offsets.map(createDenseRow),
    offsets,
    labels: examples.map(({ label }) => label),
    classes: 3,
    features: 3,
    l2: L2_PENALTY,
    tolerance: 1e-3,
  });
  // Adding the identity matrix folds the offsets into the weights.
  return { weights: weights.map((row, stance) => addVectors(row, createOneHot(stance, 3))), bias };
}

export function applyCalibration(calibration: SoftmaxModel, probabilities: Vector): Vector {
  return predictSoftmax(calibration, createDenseRow(computeLogits(probabilities)));
}
