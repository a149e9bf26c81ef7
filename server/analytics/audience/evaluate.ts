import { createReadStream } from 'node:fs';
import { evaluateAudience } from '../../../workers/algorithms/audience/train.ts';
import { FOLD_COUNT } from '../../../workers/algorithms/classifiers/folds.ts';
import { locateModel } from '../../../workers/jobs/stance/locate.ts';
import { createLocalTransport } from '../../../workers/transports/local.ts';
import { assertTrainable, embedLabelledAuthors } from './embed-authors.ts';
import { readAuthors } from './read-authors.ts';

/** Each worker loads an encoder. More workers would use more memory than the training does. */
const MAX_WORKERS = 4;

interface Options {
  encoder?: string;
  workers: number;
  report(line: string): void;
}

/** Reads and embeds the authors in `file`. The workers exit before the training starts. */
export async function embedFile(file: string, { encoder: choice, workers, report }: Options) {
  const authors = await readAuthors(file === '-' ? process.stdin : createReadStream(file));
  assertTrainable(authors);
  const model = await locateModel(choice);
  await using jobs = createLocalTransport(model, Math.min(workers, MAX_WORKERS));
  report(`Embedding ${authors.length} authors with ${model.id}`);
  let reportedDeciles = 0;
  return await embedLabelledAuthors(authors, {
    jobs,
    encoder: { choice, id: model.id },
    signal: new AbortController().signal,
    onProgress: (share) =>
      share >= (reportedDeciles + 1) / 10 && report(`Embedded ${10 * ++reportedDeciles}%`),
  });
}

export async function evaluateFile(file: string, options: Options) {
  const onFold = (fold: number) => options.report(`Trained fold ${fold} of ${FOLD_COUNT}`);
  return evaluateAudience(await embedFile(file, options), onFold).results;
}
