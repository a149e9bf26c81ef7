import { type PerStance, STANCES, type Stance } from '../../../common/stances.ts';
import type { StancePrediction } from './contract.ts';
import type { Encoder } from './encoder.ts';
import { buildModelInput, type ContextLimits, normalizeModelInput } from './input.ts';
import { isReadable } from './language.ts';
import { type ModelFiles, readModelJson } from './locate.ts';

export type Scorer = (
  target: string,
  text: string,
  context?: string[],
) => Promise<StancePrediction>;

interface Config {
  id2label?: Record<string, string>;
  /** ISO 639-1 codes. Without them, no post is marked unreadable. */
  languages?: string[];
  /** Present only in a model that was trained with context. */
  context_tokens?: ContextLimits;
}

const LABELS: Record<Stance, RegExp> = {
  favor: /^(favou?r|support|pro|支持)$/i,
  neutral: /^(neutral|none|neither|中立)$/i,
  against: /^(against|oppose|con|反对)$/i,
};

/** Returns the index of each stance's logit, in the order of `STANCES`. */
function getLogitIndices({ id2label = {} }: Config): number[] {
  return STANCES.map((stance) => {
    const found = Object.entries(id2label).find(([, label]) => LABELS[stance].test(label));
    if (!found) throw new Error(`The model's config.json has no label "${stance}" in id2label.`);
    return Number(found[0]);
  });
}

function computeProbabilities(logits: number[]): PerStance {
  const weights = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
  const total = weights.reduce((sum, weight) => sum + weight);
  // The store's 32-bit floats preserve six decimals, so every interface shows the same numbers.
  const [favor = 0, neutral = 0, against = 0] = weights.map(
    (weight) => Math.round((weight / total) * 1e6) / 1e6,
  );
  return { favor, neutral, against };
}

export async function createScorer(model: ModelFiles, encoder: Encoder): Promise<Scorer> {
  const config = await readModelJson<Config>(model.directory, 'config.json');
  const logitIndices = getLogitIndices(config);
  return async (target, post, context) => {
    const text = normalizeModelInput(post);
    if (config.languages && !(await isReadable(text, config.languages))) {
      return { status: 'unreadable' };
    }
    const pair = { target: normalizeModelInput(target), text, context };
    const { logits } = await encoder.run(buildModelInput(encoder, pair, config.context_tokens));
    if (!logits) throw new Error('The model has no output named "logits".');
    const ordered = logitIndices.map((index) => Number(logits.data[index]));
    return { status: 'scored', probabilities: computeProbabilities(ordered) };
  };
}
