import { type Encoder, openEncoder } from '../stance/encoder.ts';
import { MAX_TOKENIZED_CHARACTERS, MAX_TOKENS, normalizeModelInput } from '../stance/input.ts';
import { locateModel, type ModelFiles } from '../stance/locate.ts';
import type { EmbeddingInput } from './contract.ts';

/** Returns the mean of the encoder's token states over the start of the text, as a unit vector. */
async function embedText(encoder: Encoder, text: string): Promise<number[]> {
  const tokens = encoder
    .tokenize(normalizeModelInput(text.slice(0, MAX_TOKENIZED_CHARACTERS)))
    .slice(0, MAX_TOKENS - 2);
  const { last_hidden_state: states } = await encoder.run(encoder.buildInput(tokens));
  if (!states) throw new Error('The encoder has no output named "last_hidden_state".');
  const hiddenSize = states.dims[2] as number;
  const sums = new Array<number>(hiddenSize).fill(0);
  (states.data as Float32Array).forEach((value, index) => {
    sums[index % hiddenSize] = (sums[index % hiddenSize] as number) + value;
  });
  const norm = Math.hypot(...sums);
  return sums.map((sum) => sum / norm);
}

/** Caches the last requested encoder. If it is the stance model, the scorer's session is reused. */
export function createEmbedder(stanceModel: ModelFiles, getStanceEncoder: () => Promise<Encoder>) {
  let cached: { id: string; encoder: Encoder } | undefined;
  return async ({ encoder: { choice, id }, texts }: EmbeddingInput): Promise<number[][]> => {
    if (cached?.id !== id) {
      const files = await locateModel(choice);
      if (files.id !== id) throw new Error(`This worker has the encoder ${files.id}, not ${id}.`);
      const isShared = files.directory === stanceModel.directory;
      cached = { id, encoder: await (isShared ? getStanceEncoder() : openEncoder(files)) };
    }
    const vectors: number[][] = [];
    for (const text of texts) vectors.push(await embedText(cached.encoder, text));
    return vectors;
  };
}
