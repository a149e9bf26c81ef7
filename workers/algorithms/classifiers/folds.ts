import { createRange } from '../math/matrix.ts';
import { createSeededRandom } from '../math/random.ts';

export const FOLD_COUNT = 5;

export function shuffleItems<Item>(items: readonly Item[], random: () => number): Item[] {
  return items
    .map((item) => ({ item, order: random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ item }) => item);
}

/** Returns each example's fold, stratified by `classes`. The assignment is deterministic. */
export function assignFolds(classes: readonly number[]): number[] {
  const order = shuffleItems(createRange(classes.length), createSeededRandom(1));
  order.sort((a, b) => (classes[a] as number) - (classes[b] as number));
  const folds = classes.map(() => 0);
  order.forEach((example, rank) => {
    folds[example] = rank % FOLD_COUNT;
  });
  return folds;
}

export function pickItems<Item>(items: readonly Item[], indices: readonly number[]): Item[] {
  return indices.map((index) => items[index] as Item);
}

/** Predicts each example with the function that `train` fits on the other folds' indices. */
export function predictOutOfFold<Prediction>(
  folds: readonly number[],
  train: (examples: number[]) => (example: number) => Prediction,
): Prediction[] {
  const examples = createRange(folds.length);
  const predictions: Prediction[] = [];
  for (const fold of new Set(folds)) {
    const predict = train(examples.filter((index) => folds[index] !== fold));
    for (const index of examples) if (folds[index] === fold) predictions[index] = predict(index);
  }
  return predictions;
}
