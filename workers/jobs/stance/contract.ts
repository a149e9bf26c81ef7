import type { PerStance } from '../../../common/stances.ts';

export interface StancePair {
  target: string;
  text: string;
  /** The texts that `text` replies to, from the root to the parent. */
  context?: string[];
}

export interface StanceInput {
  pairs: StancePair[];
}

/** `unreadable` marks a language that the model does not read. */
export type StancePrediction =
  { status: 'scored'; probabilities: PerStance } | { status: 'unreadable' };

export interface StanceOutput {
  predictions: StancePrediction[];
}

const MAX_CONTEXT_CHARACTERS = 500;

/** Keeps what a model can read of `ancestors`: the start of the root and of the parent. */
export function selectContext(ancestors: string[]): string[] | undefined {
  const context = [...new Set([ancestors[0], ancestors.at(-1)])].flatMap(
    (text) => text?.slice(0, MAX_CONTEXT_CHARACTERS).toWellFormed() || [],
  );
  return context.length ? context : undefined;
}
