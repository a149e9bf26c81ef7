import { createRange } from '../math/matrix.ts';
import { createSeededRandom } from '../math/random.ts';
import { shuffleItems } from './folds.ts';
import { addRow, dotSparseRow, type SoftmaxModel, type SparseRow } from './softmax.ts';

const MAX_EPOCHS = 200;
const TOLERANCE = 0.05;

interface SvmTraining {
  rows: readonly SparseRow[];
  labels: readonly number[];
  classes: number;
  features: number;
  /** The weight of the squared hinge loss: scikit-learn's C. */
  cost: number;
}

/** Dual coordinate descent (Hsieh et al. 2008), with the bias as a feature that is always 1. */
function fitHyperplane({ rows, labels, features, cost }: SvmTraining, positive: number) {
  const weights = new Float64Array(features);
  const ridge = 1 / (2 * cost);
  const examples = rows.map((row, index) => {
    let curvature = 1 + ridge;
    for (let i = 0; i < row.values.length; i++) curvature += (row.values[i] as number) ** 2;
    return { row, sign: labels[index] === positive ? 1 : -1, curvature, dual: 0 };
  });
  const random = createSeededRandom(1);
  let bias = 0;
  for (let epoch = 0, maxGradient = 1; epoch < MAX_EPOCHS && maxGradient > TOLERANCE; epoch++) {
    maxGradient = 0;
    for (const example of shuffleItems(examples, random)) {
      const { row, sign, curvature, dual } = example;
      const gradient = sign * (dotSparseRow(row, weights) + bias) - 1 + ridge * dual;
      if (dual === 0 && gradient >= 0) continue;
      maxGradient = Math.max(maxGradient, Math.abs(gradient));
      example.dual = Math.max(0, dual - gradient / curvature);
      addRow(weights, sign * (example.dual - dual), row);
      bias += sign * (example.dual - dual);
    }
  }
  return { weights: Array.from(weights), bias };
}

/** A one-vs-rest linear SVM. Its scores are not probabilities until they are calibrated. */
export function trainSvm(training: SvmTraining): SoftmaxModel {
  if (training.classes === 2) {
    const { weights, bias } = fitHyperplane(training, 0);
    return { weights: [weights, weights.map((weight) => -weight)], bias: [bias, -bias] };
  }
  const planes = createRange(training.classes).map((label) => fitHyperplane(training, label));
  return { weights: planes.map(({ weights }) => weights), bias: planes.map(({ bias }) => bias) };
}
