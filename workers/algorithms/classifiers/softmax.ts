import { minimizeLbfgs, type Objective } from '../math/lbfgs.ts';

/** The non-zero features of one example. Typed arrays are the fastest. */
export interface SparseRow {
  indices: ArrayLike<number>;
  values: ArrayLike<number>;
}

/** Plain arrays, so that it can be serialized as JSON. */
export interface SoftmaxModel {
  /** For each class, a weight for each feature. */
  weights: number[][];
  bias: number[];
}

export interface SoftmaxTraining {
  rows: readonly SparseRow[];
  /** Each row's class index. */
  labels: ArrayLike<number>;
  classes: number;
  /** The feature count. */
  features: number;
  /**
   * The loss is the summed cross-entropy plus `l2 / 2` times the squared weights; the bias is not
   * penalized. scikit-learn's C is `1 / l2`, or `2 / l2` for two classes.
   */
  l2: number;
  /** Each row's sample weight. The default is 1. */
  weights?: ArrayLike<number>;
  /** Fixed logits added to each row's, such as another model's log-probabilities. */
  offsets?: readonly ArrayLike<number>[];
  /** Training stops when the gradient norm of the mean loss is at most this. */
  tolerance?: number;
}

export function createDenseRow(values: ArrayLike<number>): SparseRow {
  return { indices: Int32Array.from(values, (_, i) => i), values: Float64Array.from(values) };
}

function computeLogSumExp(logits: number[]): number {
  const max = Math.max(...logits);
  return max + Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit - max), 0));
}

export function computeSoftmax(logits: number[]): number[] {
  const total = computeLogSumExp(logits);
  return logits.map((logit) => Math.exp(logit - total));
}

export function dotSparseRow({ indices, values }: SparseRow, weights: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < indices.length; i++) {
    sum += (values[i] as number) * (weights[indices[i] as number] as number);
  }
  return sum;
}

export function addRow(output: Float64Array, factor: number, { indices, values }: SparseRow): void {
  for (let i = 0; i < indices.length; i++) {
    (output[indices[i] as number] as number) += factor * (values[i] as number);
  }
}

export function computeScores({ weights, bias }: SoftmaxModel, row: SparseRow): number[] {
  return weights.map((classWeights, c) => dotSparseRow(row, classWeights) + (bias[c] ?? 0));
}

/** Returns each class's probability. Pass `offset` if the model was trained with `offsets`. */
export function predictSoftmax(model: SoftmaxModel, row: SparseRow, offset?: number[]): number[] {
  return computeSoftmax(computeScores(model, row).map((score, c) => score + (offset?.[c] ?? 0)));
}

/** Splits `flat` into one view per class: its weights, then its bias. */
function splitByClass(flat: Float64Array, { classes, features }: SoftmaxTraining): Float64Array[] {
  const width = features + 1;
  return Array.from({ length: classes }, (_, c) => flat.subarray(c * width, (c + 1) * width));
}

/**
 * Initialized to zero, each parameter always sums to zero over the classes. So the last class
 * follows from the others without a pass over the data, which halves the work for two classes.
 */
function createObjective(training: SoftmaxTraining): Objective {
  const { rows, labels, features, l2, weights, offsets } = training;
  return (point, gradient) => {
    const parameters = splitByClass(point, training).slice(0, -1);
    const gradients = splitByClass(gradient.fill(0), training);
    const lastGradient = gradients.pop() as Float64Array;
    let loss = 0;

    rows.forEach((row, r) => {
      const learned = parameters.map(
        (classWeights) => dotSparseRow(row, classWeights) + (classWeights[features] as number),
      );
      learned.push(-learned.reduce((sum, logit) => sum + logit, 0));
      const logits = learned.map((logit, c) => logit + (offsets?.[r]?.[c] ?? 0));
      const total = computeLogSumExp(logits);
      const weight = weights?.[r] ?? 1;
      loss += weight * (total - (logits[labels[r] as number] as number));
      gradients.forEach((classGradient, c) => {
        const error = weight * (Math.exp((logits[c] as number) - total) - Number(c === labels[r]));
        addRow(classGradient, error, row);
        (classGradient[features] as number) += error;
      });
    });

    for (let f = 0; f <= features; f++) {
      const penalty = f < features ? l2 : 0;
      let lastWeight = 0;
      for (let c = 0; c < gradients.length; c++) {
        const weight = point[c * (features + 1) + f] as number;
        const classGradient = gradients[c] as Float64Array;
        (classGradient[f] as number) += penalty * weight;
        (lastGradient[f] as number) -= classGradient[f] as number;
        loss += (penalty / 2) * weight ** 2;
        lastWeight -= weight;
      }
      loss += (penalty / 2) * lastWeight ** 2;
    }
    return loss;
  };
}

/** Multinomial softmax regression. The same input always gives the same model. */
export function trainSoftmax(training: SoftmaxTraining): SoftmaxModel {
  const { rows, classes, features, weights, tolerance = 1e-5 } = training;
  const totalWeight = rows.reduce((sum, _, r) => sum + (weights?.[r] ?? 1), 0);
  const size = classes * (features + 1);
  const minimum = minimizeLbfgs(createObjective(training), size, tolerance * totalWeight);
  const parameters = splitByClass(minimum, training);
  return {
    weights: parameters.map((classWeights) => Array.from(classWeights.subarray(0, features))),
    bias: parameters.map((classWeights) => classWeights[features] as number),
  };
}
