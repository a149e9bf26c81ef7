/** The three classifiers of the ensemble, their calibration, and their weighted soft vote. */
import { MEMBERS, type Member } from '../../../common/audience.ts';
import { shuffleItems } from '../classifiers/folds.ts';
import {
  computeScores,
  createDenseRow,
  predictSoftmax,
  type SoftmaxModel,
  type SparseRow,
  trainSoftmax,
} from '../classifiers/softmax.ts';
import { trainSvm } from '../classifiers/svm.ts';
import {
  averageVectors,
  dotVectors,
  normalizeVector,
  subtractVectors,
  sumWeightedVectors,
  type Vector,
} from '../math/matrix.ts';
import { createSeededRandom } from '../math/random.ts';

/** Sparse unit rows need little regularization: these equal scikit-learn's C = 100 and C = 2. */
const LR_L2 = 0.02;
const SVM_COST = 2;
/** Per standardized feature. */
const HEAD_L2 = 1;
const TOLERANCE = 1e-4;
const VOTE_LEARNING_RATE = 0.001;
const VOTE_EPOCH_COUNT = 40;

interface Features {
  tfidf: SparseRow;
  embedding: Vector;
}

export type Members = Record<Member, SoftmaxModel>;

export interface Vote {
  /** Platt scaling for each member, generalized to any number of classes. */
  calibrations: SoftmaxModel[];
  weights: Vector;
}

/** Trains on standardized embeddings, and folds the scaling into the weights. */
function trainHead(embeddings: Vector[], labels: number[], classes: number): SoftmaxModel {
  const center = averageVectors(embeddings);
  const centered = embeddings.map((embedding) => subtractVectors(embedding, center));
  const variances = averageVectors(centered.map((row) => row.map((value) => value ** 2)));
  const scaleRow = (row: Vector) =>
    row.map((x, index) => x / Math.sqrt((variances[index] ?? 0) + 1e-12));
  const features = center.length;
  const rows = centered.map((row) => createDenseRow(scaleRow(row)));
  const l2 = HEAD_L2 * features;
  const head = trainSoftmax({ rows, labels, classes, features, l2, tolerance: TOLERANCE });
  const weights = head.weights.map(scaleRow);
  const offsets = weights.map((classWeights) => dotVectors(center, classWeights));
  return { weights, bias: subtractVectors(head.bias, offsets) };
}

export function trainMembers(
  authors: Features[],
  task: { labels: number[]; classes: number; features: number },
): Members {
  const rows = authors.map(({ tfidf }) => tfidf);
  const embeddings = authors.map(({ embedding }) => embedding);
  return {
    lr: trainSoftmax({ ...task, rows, l2: LR_L2, tolerance: TOLERANCE }),
    svm: trainSvm({ ...task, rows, cost: SVM_COST }),
    encoder: trainHead(embeddings, task.labels, task.classes),
  };
}

/** Returns each member's uncalibrated score for each class. */
export function computeMemberScores(members: Members, { tfidf, embedding }: Features): Vector[] {
  return MEMBERS.map((name) =>
    computeScores(members[name], name === 'encoder' ? createDenseRow(embedding) : tfidf),
  );
}

function calibrateScores(calibrations: SoftmaxModel[], scores: Vector[]): Vector[] {
  return calibrations.map((calibration, member) =>
    predictSoftmax(calibration, createDenseRow(scores[member] as Vector)),
  );
}

/** Returns each member's class probabilities, and their weighted mean. */
export function applyVote({ calibrations, weights }: Vote, scores: Vector[]) {
  const members = calibrateScores(calibrations, scores);
  return { members, ensemble: sumWeightedVectors(members, weights) };
}

/**
 * Maximizes the vote's log-likelihood by stochastic gradient ascent from equal weights. A row of
 * `likelihoods` has each member's probability for one author's true class. Returns the mean over
 * the last epoch, which barely depends on the row order.
 */
export function fitVoteWeights(likelihoods: Vector[]): Vector {
  let weights = normalizeVector(MEMBERS.map(() => 1));
  let iterates: Vector[] = [];
  for (let epoch = 0; epoch < VOTE_EPOCH_COUNT; epoch++) {
    iterates = likelihoods.map((row) => {
      const likelihood = Math.max(dotVectors(weights, row), VOTE_LEARNING_RATE);
      // The gradient of log(w·p / Σw), which has no component that only scales the weights.
      const gradient = row.map((probability) => probability / likelihood - 1);
      weights = normalizeVector(sumWeightedVectors([weights, gradient], [1, VOTE_LEARNING_RATE]));
      return weights;
    });
  }
  return averageVectors(iterates);
}

/** `scores` are the members' held-out scores for each author. */
export function fitVote(scores: Vector[][], labels: number[], classes: number): Vote {
  const calibrations = MEMBERS.map((_, member) => {
    const rows = scores.map((authorScores) => createDenseRow(authorScores[member] as Vector));
    return trainSoftmax({ rows, labels, classes, features: classes, l2: 1, tolerance: TOLERANCE });
  });
  const likelihoods = labels.map((label, index) =>
    calibrateScores(calibrations, scores[index] as Vector[]).map((row) => row[label] as number),
  );
  const weights = fitVoteWeights(shuffleItems(likelihoods, createSeededRandom(1)));
  return { calibrations, weights };
}
