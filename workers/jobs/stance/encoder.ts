import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { type ModelFiles, readModelJson } from './locate.ts';

/** A BERT-family ONNX model with its tokenizer. */
export interface Encoder {
  /** The token that ends a text, such as `</s>`. */
  separator: string;
  tokenize(text: string): string[];
  /** Adds the special tokens to one text or a pair, and converts the tokens to ids. */
  buildInput(first: string[], second?: string[]): ModelInput;
  /** Takes one input: with dynamic int8, the inputs of a batch would change each other's outputs. */
  run(input: ModelInput): Promise<InferenceSession.ReturnType>;
}

export interface ModelInput {
  ids: number[];
  typeIds: number[];
}

export async function openEncoder(
  { directory, graphFile }: ModelFiles,
  threadCount = 1,
): Promise<Encoder> {
  const session = await InferenceSession.create(join(directory, graphFile), {
    intraOpNumThreads: threadCount,
    interOpNumThreads: 1,
    enableMemPattern: false,
    logSeverityLevel: 3,
  });
  const tokenizer = new Tokenizer(
    await readModelJson(directory, 'tokenizer.json'),
    await readModelJson(directory, 'tokenizer_config.json'),
  );
  const specialTokens = [...tokenizer.get_added_tokens_decoder().values()]
    .filter((token) => token.special)
    .map((token) => token.content);
  const unknownTokenId = tokenizer.model?.unk_token_id ?? 0;

  return {
    separator: tokenizer.post_processor?.([], null, true).tokens.at(-1) ?? '',
    // A post that contains "</s>" must not end the input early.
    tokenize: (text) =>
      tokenizer.tokenize(specialTokens.reduce((rest, token) => rest.replaceAll(token, ' '), text)),
    buildInput(first, second) {
      const processed = tokenizer.post_processor?.(first, second, true);
      const tokens = processed?.tokens ?? [...first, ...(second ?? [])];
      return {
        ids: tokens.map((token) => tokenizer.token_to_id(token) ?? unknownTokenId),
        typeIds: processed?.token_type_ids ?? tokens.map(() => 0),
      };
    },
    run({ ids, typeIds }) {
      const inputs = { input_ids: ids, attention_mask: ids.map(() => 1), token_type_ids: typeIds };
      const feeds = Object.entries(inputs)
        .filter(([name]) => session.inputNames.includes(name))
        .map(([name, values]) => [
          name,
          new Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]),
        ]);
      return session.run(Object.fromEntries(feeds));
    },
  };
}
