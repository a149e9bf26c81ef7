/** A Transformers.js pipeline on a stock int8 export, truncated to the same token limit as ours. */
import { createRequire } from 'node:module';
import { join } from 'node:path';

const [cache = '', maxTokens] = process.argv.slice(2);
const { pipeline } = createRequire(join(cache, 'package.json'))('@huggingface/transformers');
const loading = pipeline('text-classification', join(cache, 'stock'), { dtype: 'q8' });

process.on('message', async (job: { target: string; texts: string[]; size: number }) => {
  const classify = await loading;
  Object.defineProperty(classify.tokenizer, 'model_max_length', { value: Number(maxTokens) });
  const pairs = job.texts.map((text) => `${job.target}</s></s>${text}`);
  while (pairs.length) await classify(pairs.splice(0, job.size));
  process.send?.('done');
});
