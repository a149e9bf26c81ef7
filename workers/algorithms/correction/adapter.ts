/** A topic's adapter: softmax regression on the model's probabilities and the post's TF-IDF. */

import { assignFolds, pickItems, predictOutOfFold } from '../classifiers/folds.ts';
import {
  predictSoftmax,
  type SoftmaxModel,
  type SparseRow,
  trainSoftmax,
} from '../classifiers/softmax.ts';
import { computeMean, createRange, findMaxIndex, type Vector } from '../math/matrix.ts';
import { createSeededRandom } from '../math/random.ts';
import {
  createVectorizer,
  extractTerms,
  fitVocabulary,
  type Terms,
  type Vocabulary,
} from '../text/tfidf.ts';
import { computeLogits, type LabelledPrediction, PSEUDO_EXAMPLES } from './calibration.ts';

const L2 = 0.3;
/** Scaling a feature down strengthens its penalty, which keeps the adapter close to the model. */
const LOGIT_SCALE = 0.15;
/** The strength of class rebalancing, in 0..1. At 0, a rare stance is seldom predicted. */
const CLASS_BALANCE_FACTOR = 0.5;
const MAX_CHARACTERS = 1000;
const BOOTSTRAP_COUNT = 200;
/** The fraction of bootstrap resamples in which the adapter must beat the model. */
const MIN_WIN_RATE = 0.9;

export interface ScoredText {
  text: string;
  probabilities: Vector;
}
export type AdapterExample = ScoredText & LabelledPrediction;

export interface Adapter {
  vocabulary: Vocabulary;
  model: SoftmaxModel;
}

export interface Quality {
  accuracy: number;
  macroF1: number;
}

export interface AdapterEvaluation {
  adopted: boolean;
  /** Cross-validated on the sample's labels. */
  model: Quality;
  adapter: Quality;
  /** The number of training labels. */
  labels: number;
}

interface TokenizedPost {
  terms: Terms;
  probabilities: Vector;
}

const countValue = (values: number[], expected: number) =>
  values.filter((value) => value === expected).length;

const tokenizePost = <Post extends ScoredText>(post: Post) => ({
  ...post,
  terms: extractTerms(post.text.slice(0, MAX_CHARACTERS)),
});

function createRowBuilder(vocabulary: Vocabulary): (post: TokenizedPost) => SparseRow {
  const vectorize = createVectorizer(vocabulary);
  const logitFeatures = createRange(3).map((stance) => vocabulary.slots.length + stance);
  return ({ terms, probabilities }) => {
    const { indices, values } = vectorize(terms);
    const logits = computeLogits(probabilities).map((logit) => logit * LOGIT_SCALE);
    return {
      indices: Int32Array.of(...Array.from(indices), ...logitFeatures),
      values: Float32Array.of(...Array.from(values), ...logits),
    };
  };
}

function fitAdapter(labelled: (TokenizedPost & LabelledPrediction)[]): Adapter {
  const pseudoExamples = PSEUDO_EXAMPLES.map((example) => tokenizePost({ ...example, text: '' }));
  const examples = [...labelled, ...pseudoExamples];
  const labels = examples.map(({ label }) => label);
  const vocabulary = fitVocabulary(examples.map(({ terms }) => terms));
  const { weights, bias } = trainSoftmax({
    rows: examples.map(createRowBuilder(vocabulary)),
    offsets: examples.map(({ probabilities }) => computeLogits(probabilities)),
    labels,
    classes: 3,
    features: vocabulary.slots.length + 3,
    l2: L2,
    tolerance: 1e-3,
  });
  const balanced = bias.map(
    (value, stance) => value - CLASS_BALANCE_FACTOR * Math.log(countValue(labels, stance)),
  );
  return { vocabulary, model: { weights, bias: balanced } };
}

function createClassifier({ vocabulary, model }: Adapter): (post: TokenizedPost) => number {
  const buildRow = createRowBuilder(vocabulary);
  return (post) =>
    findMaxIndex(predictSoftmax(model, buildRow(post), computeLogits(post.probabilities)));
}

/** Returns each post's stance as an index into `STANCES`. */
export function applyAdapter(adapter: Adapter, posts: ScoredText[]): number[] {
  const classify = createClassifier(adapter);
  return posts.map((post) => classify(tokenizePost(post)));
}

/** Macro-F1 is the mean over the classes that occur among `labels` or `predictions`. */
export function computeQuality(labels: number[], predictions: number[]): Quality {
  const both = [...labels, ...predictions];
  const hits = labels.filter((label, index) => label === predictions[index]);

  const scores = [...new Set(both)].map((c) => (2 * countValue(hits, c)) / countValue(both, c));
  return { accuracy: hits.length / labels.length, macroF1: computeMean(scores) };
}

function isSignificantlyBetter(labels: number[], predictions: number[], baseline: number[]) {
  const random = createSeededRandom(1);
  const wins = createRange(BOOTSTRAP_COUNT).filter(() => {
    const indices = labels.map(() => Math.floor(random() * labels.length));
    const computeF1 = (predicted: number[]) =>
      computeQuality(pickItems(labels, indices), pickItems(predicted, indices)).macroF1;
    return computeF1(predictions) > computeF1(baseline);
  });
  return wins.length >= MIN_WIN_RATE * BOOTSTRAP_COUNT;
}

/**
 * Evaluates only on the random `sample`: `corrections` are mostly the model's errors, so an adapter
 * that contradicted the model would score well on them. They are trained on if that raises macro-F1.
 */
export function trainAdapter(input: { sample: AdapterExample[]; corrections: AdapterExample[] }) {
  const sample = input.sample.map(tokenizePost);
  const labels = sample.map(({ label }) => label);
  const extras = input.corrections.length ? [input.corrections.map(tokenizePost), []] : [[]];
  const best = extras
    .map((extra) => {
      const predictions = predictOutOfFold(assignFolds(labels), (examples) => {
        const classify = createClassifier(fitAdapter([...pickItems(sample, examples), ...extra]));
        return (index) => classify(sample[index] as TokenizedPost);
      });
      const quality = computeQuality(labels, predictions);
      return { examples: [...sample, ...extra], predictions, quality };
    })
    .reduce((a, b) => (b.quality.macroF1 > a.quality.macroF1 ? b : a));
  const modelPredictions = sample.map(({ probabilities }) => findMaxIndex(probabilities));
  const verdict: AdapterEvaluation = {
    adopted: isSignificantlyBetter(labels, best.predictions, modelPredictions),
    model: computeQuality(labels, modelPredictions),
    adapter: best.quality,
    labels: best.examples.length,
  };
  return { verdict, adapter: verdict.adopted ? fitAdapter(best.examples) : null };
}
