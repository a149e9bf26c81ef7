import type { StancePair } from './contract.ts';
import type { Encoder, ModelInput } from './encoder.ts';

/** The limits that the bundled model was trained with. `MAX_TOKENS` does not include context. */
export const MAX_TOKENS = 160;
const MAX_TARGET_TOKENS = 48;
/** A longer text cannot fit in `MAX_TOKENS`, so it is never tokenized whole. */
export const MAX_TOKENIZED_CHARACTERS = MAX_TOKENS * 8;
const PASSAGE = /[^.!?;。]{1,240}(?:[.!?;。]+|(?=[\s,])|$)|[^.!?;。]{1,240}/gu;

/** How many tokens a model reads from the start of a reply's parent and root. */
export interface ContextLimits {
  parent: number;
  root: number;
}

/** Must match `normalize_text` in models/stance/recipe/corpus.py. */
export function normalizeModelInput(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/https?:\/\/[!-~]+/g, ' ')
    .replace(/[\u200b-\u200d]|\ufe0f|\ufeff/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Returns the word stems and Han character bigrams of `target`. */
function extractTargetTerms(target: string): string[] {
  const lower = target.toLowerCase();
  const stems = (lower.match(/[a-z\d]{3,}/g) ?? []).map((word) => word.slice(0, 6));
  const bigrams = [...lower.matchAll(/(?=(\p{sc=Han}{2}))/gu)].map((match) => match[1] as string);
  return [...new Set([...stems, ...bigrams])];
}

/** Returns the indices of `passages`, in descending order of relevance to `target`. */
function rankPassages(passages: string[], target: string): number[] {
  const lower = passages.map((passage) => passage.toLowerCase());
  const mentions = lower.map(() => 0);
  for (const term of extractTargetTerms(target)) {
    // Inverse frequency: a term such as "the" does not distinguish passages.
    const found = lower.flatMap((passage, index) => (passage.includes(term) ? [index] : []));
    for (const index of found) mentions[index] = (mentions[index] ?? 0) + 1 / found.length;
  }
  const relevance = mentions.map((mentionScore, index) => {
    // An opinion often follows the mention. With no mention, it is usually first or last.
    const neighborScore = 0.5 * (mentions[index - 1] ?? 0) + 0.2 * (mentions[index + 1] ?? 0);
    return (
      mentionScore +
      neighborScore +
      0.001 / (1 + Math.min(index, 2 * (passages.length - index) - 1.5))
    );
  });
  return relevance
    .map((_, index) => index)
    .sort((a, b) => (relevance[b] ?? 0) - (relevance[a] ?? 0));
}

/** Returns the tokens of the passages most relevant to `target`, in their original order. */
function selectExcerpt(
  encoder: Encoder,
  text: string,
  target: string,
  tokenBudget: number,
): string[] {
  const passages = text.match(PASSAGE) ?? [text.slice(0, MAX_TOKENIZED_CHARACTERS)];
  const selected: string[][] = [];
  let remaining = tokenBudget;
  for (const index of rankPassages(passages, target)) {
    const tokens = encoder.tokenize(passages[index] as string).slice(0, remaining);
    selected[index] = tokens;
    remaining -= tokens.length;
    if (!remaining) break;
  }
  return selected.flat();
}

/** Returns the parent's tokens, then the root's, each after a separator. */
function tokenizeContext(encoder: Encoder, context: string[], limits: ContextLimits): string[] {
  const ancestors = context
    .map((text) => normalizeModelInput(text.slice(0, MAX_TOKENIZED_CHARACTERS)))
    .filter(Boolean);
  const tokenizeStart = (text: string | undefined, limit: number) =>
    text ? [encoder.separator, ...encoder.tokenize(text).slice(0, limit)] : [];
  const parent = ancestors.pop();
  return [...tokenizeStart(parent, limits.parent), ...tokenizeStart(ancestors[0], limits.root)];
}

/** `pair.target` and `pair.text` must be normalized. Without `contextLimits`, context is ignored. */
export function buildModelInput(
  encoder: Encoder,
  { target, text, context = [] }: StancePair,
  contextLimits?: ContextLimits,
): ModelInput {
  const targetTokens = encoder.tokenize(target).slice(0, MAX_TARGET_TOKENS);
  const tokenBudget = MAX_TOKENS - encoder.buildInput(targetTokens, ['']).ids.length + 1;
  const textTokens = text.length < MAX_TOKENIZED_CHARACTERS ? encoder.tokenize(text) : undefined;
  const fits = textTokens !== undefined && textTokens.length <= tokenBudget;
  return encoder.buildInput(targetTokens, [
    ...(fits ? textTokens : selectExcerpt(encoder, text, target, tokenBudget)),
    ...(contextLimits ? tokenizeContext(encoder, context, contextLimits) : []),
  ]);
}
