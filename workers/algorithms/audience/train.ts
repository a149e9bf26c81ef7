import {
  type AccuracyScores,
  MEMBERS,
  type Member,
  MIN_AUTHORS_PER_CLASS,
} from '../../../common/audience.ts';
import { FOLD_COUNT, pickItems, predictOutOfFold } from '../classifiers/folds.ts';
import { computeClassResponses } from '../correction/adjusted-counts.ts';
import {
  computeMean,
  createOneHot,
  findMaxIndex,
  normalizeVector,
  sumValues,
  type Vector,
} from '../math/matrix.ts';
import {
  buildClassificationTasks,
  crossValidate,
  type HeldOutScores,
  type LabelledAuthor,
  prepareAuthors,
  trainAttributes,
} from './cross-validate.ts';
import { applyVote, fitVote } from './ensemble.ts';
import { type AudienceModel, type ErrorModel, mapAttributes } from './model.ts';
import { LEVELS } from './passages.ts';

/** One-sided, at 5%. */
const Z_BEATS_MAJORITY = 1.645;

export interface AuthorPrediction {
  label: number;
  /** Each member's class probabilities for the whole text. */
  memberProbabilities: Vector[];
  /** The ensemble's class probabilities at each text level. */
  votes: Vector[];
}

function fitHeldOutVote(heldOut: HeldOutScores[], classes: string[]) {
  const scores = heldOut.map((author) => author.scores.at(-1) as Vector[]);
  const labels = heldOut.map(({ label }) => label);
  return fitVote(scores, labels, classes.length);
}

/** Predicts each fold with a vote that was fitted on the other folds. */
function predictHeldOut(heldOut: HeldOutScores[], classes: string[]): AuthorPrediction[] {
  const folds = heldOut.map(({ fold }) => fold);
  return predictOutOfFold(folds, (trainingIndices) => {
    const vote = fitHeldOutVote(pickItems(heldOut, trainingIndices), classes);
    return (index) => {
      const { label, scores } = heldOut[index] as HeldOutScores;
      const levels = scores.map((levelScores) => applyVote(vote, levelScores));
      const votes = levels.map(({ ensemble }) => ensemble);
      return { label, memberProbabilities: levels.at(-1)?.members ?? [], votes };
    };
  });
}

const countByClass = (predictions: AuthorPrediction[], classes: string[]) =>
  classes.map((_, classIndex) => predictions.filter(({ label }) => label === classIndex).length);

function mapMembers(value: (member: number) => number): Record<Member, number> {
  const entries = MEMBERS.map((member, index) => [member, value(index)]);
  return Object.fromEntries(entries);
}

function computeAccuracyScores(
  predictions: AuthorPrediction[],
  classes: string[],
  weights: Vector,
): AccuracyScores {
  const counts = countByClass(predictions, classes);
  const getHits = (getScores: (author: AuthorPrediction) => Vector | undefined) =>
    predictions.map((author) => +(findMaxIndex(getScores(author) as Vector) === author.label));
  const majority = getHits(() => counts);
  const ensemble = getHits(({ votes }) => votes.at(-1));
  // McNemar's test, on the authors for whom exactly one of the two is correct.
  const discordantCount = ensemble.filter((hit, index) => hit !== majority[index]).length;
  const extraHits = sumValues(ensemble) - sumValues(majority);
  return {
    majority: computeMean(majority),
    ...mapMembers((index) => computeMean(getHits((author) => author.memberProbabilities[index]))),
    ensemble: computeMean(ensemble),
    weights: mapMembers((index) => weights[index] as number),
    classes: Object.fromEntries(classes.map((name, index) => [name, counts[index] as number])),
    usable: extraHits > Z_BEATS_MAJORITY * Math.sqrt(discordantCount),
  };
}

/** Short texts have larger errors, so each text level with enough authors has its own responses. */
export function fitErrorModel(predictions: AuthorPrediction[], classes: string[]): ErrorModel {
  const levels = LEVELS.map((_, level) => {
    const atLevel = predictions.filter(({ votes }) => level < votes.length);
    const hasEnough = Math.min(...countByClass(atLevel, classes)) >= MIN_AUTHORS_PER_CLASS;
    const authors = hasEnough ? atLevel : predictions;
    return computeClassResponses(
      authors.map(({ votes }) => (votes[level] ?? votes.at(-1)) as Vector),
      authors.map(({ label }) => createOneHot(label, classes.length)),
    );
  });
  return { classes, shares: normalizeVector(countByClass(predictions, classes)), levels };
}

/** Runs only the cross-validation, without training the final model. */
export function evaluateAudience(authors: LabelledAuthor[], onFold: (count: number) => void) {
  const tasks = buildClassificationTasks(authors);
  const prepared = prepareAuthors(authors, tasks);
  const results = mapAttributes(crossValidate(prepared, tasks, onFold), (heldOut, attribute) => {
    const classes = tasks[attribute] as string[];
    const predictions = predictHeldOut(heldOut, classes);
    const vote = fitHeldOutVote(heldOut, classes);
    const scores = computeAccuracyScores(predictions, classes, vote.weights);
    return { classes, predictions, vote, scores };
  });
  return { prepared, results };
}

/** The model contains only the attributes that beat the majority class. */
export function trainAudience(authors: LabelledAuthor[], onProgress: (share: number) => void) {
  const onFold = (completedCount: number) => onProgress(completedCount / (FOLD_COUNT + 1));
  const { prepared, results } = evaluateAudience(authors, onFold);
  const usable = mapAttributes(results, (result) => (result.scores.usable ? result : undefined));
  const tasks = mapAttributes(usable, ({ classes }) => classes);
  const { vocabulary, members } = trainAttributes(prepared, tasks);
  const ensembles = mapAttributes(usable, ({ vote }, attribute) => {
    return members[attribute] && { members: members[attribute], ...vote };
  });
  return {
    scores: mapAttributes(results, ({ scores }) => scores),
    errors: mapAttributes(usable, (result) => fitErrorModel(result.predictions, result.classes)),
    model: { vocabulary, ensembles } satisfies AudienceModel,
  };
}
