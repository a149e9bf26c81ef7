import { ATTRIBUTES, MIN_AUTHORS_PER_CLASS, type PerAttribute } from '../../../common/audience.ts';
import { assignFolds, FOLD_COUNT } from '../classifiers/folds.ts';
import { createRange, type Vector } from '../math/matrix.ts';
import { createVectorizer, extractTerms, fitVocabulary } from '../text/tfidf.ts';
import { computeMemberScores, trainMembers } from './ensemble.ts';
import { type AuthorInput, mapAttributes } from './model.ts';

export interface LabelledAuthor extends PerAttribute<string> {
  /** The input at each text level that the author reaches. The last one has the whole text. */
  levels: AuthorInput[];
}

/** Each attribute's class names. */
type Tasks = PerAttribute<string[]>;

export interface HeldOutScores {
  fold: number;
  label: number;
  /** Indexed by text level, then member, then class. */
  scores: Vector[][];
}

/** Returns the classes with `MIN_AUTHORS_PER_CLASS`, for each attribute that has at least two. */
export function buildClassificationTasks(authors: PerAttribute<string>[]): Tasks {
  const tasks: Tasks = {};
  for (const attribute of ATTRIBUTES) {
    const classes = [...Map.groupBy(authors, (author) => author[attribute])]
      .flatMap(([name, group]) => (name && group.length >= MIN_AUTHORS_PER_CLASS ? [name] : []))
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    if (classes.length > 1) tasks[attribute] = classes;
  }
  return tasks;
}

const tokenizeInput = ({ text, embedding }: AuthorInput) => ({
  terms: extractTerms(text),
  embedding,
});

/** Tokenizes each author's whole text once, for all folds. A label is -1 where it is unknown. */
export function prepareAuthors(authors: LabelledAuthor[], tasks: Tasks) {
  return authors.map((author) => ({
    input: tokenizeInput(author.levels.at(-1) as AuthorInput),
    shorterInputs: author.levels.slice(0, -1),
    labels: mapAttributes(tasks, (classes, attribute) => classes.indexOf(author[attribute] ?? '')),
  }));
}
type PreparedAuthors = ReturnType<typeof prepareAuthors>;

/** Fits the vocabulary, and the members of each attribute in `tasks`. */
export function trainAttributes(authors: PreparedAuthors, tasks: Tasks) {
  const vocabulary = fitVocabulary(authors.map(({ input }) => input.terms));
  const vectorize = createVectorizer(vocabulary);
  const examples = authors.map(({ input: { terms, embedding }, labels }) => {
    return { tfidf: vectorize(terms), embedding, labels };
  });
  const members = mapAttributes(tasks, (classes, attribute) => {
    const labelled = examples.filter(({ labels }) => labels[attribute] !== -1);
    return trainMembers(labelled, {
      labels: labelled.map(({ labels }) => labels[attribute] as number),
      classes: classes.length,
      features: vocabulary.slots.length,
    });
  });
  return { vocabulary, vectorize, members };
}

/** Scores every author with members that were trained on the other folds. */
export function crossValidate(
  authors: PreparedAuthors,
  tasks: Tasks,
  onFold: (completedCount: number) => void,
): PerAttribute<HeldOutScores[]> {
  const strata = authors.map(({ labels }) =>
    Object.values(labels).reduce((key, label) => 100 * key + label + 1, 0),
  );
  const folds = assignFolds(strata);
  const heldOut = mapAttributes(tasks, (): HeldOutScores[] => []);
  for (const fold of createRange(FOLD_COUNT)) {
    const training = authors.filter((_, index) => folds[index] !== fold);
    const { vectorize, members } = trainAttributes(training, tasks);
    for (const { input, shorterInputs, labels } of authors.filter((_, i) => folds[i] === fold)) {
      const inputs = [...shorterInputs.map(tokenizeInput), input];
      const levels = inputs.map(({ terms, embedding }) => ({ tfidf: vectorize(terms), embedding }));
      for (const attribute of ATTRIBUTES) {
        const [models, label = -1] = [members[attribute], labels[attribute]];
        if (!models || label === -1) continue;
        const scores = levels.map((features) => computeMemberScores(models, features));
        heldOut[attribute]?.push({ fold, label, scores });
      }
    }
    onFold(fold + 1);
  }
  return heldOut;
}
