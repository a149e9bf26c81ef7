import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { MIN_AUTHORS_PER_CLASS } from '../../../common/audience.ts';
import { AppError } from '../../../common/errors.ts';
import { buildClassificationTasks } from '../../../workers/algorithms/audience/cross-validate.ts';
import type { AuthorInput } from '../../../workers/algorithms/audience/model.ts';
import {
  getTextLevel,
  LEVELS,
  splitPassages,
} from '../../../workers/algorithms/audience/passages.ts';
import { averageVectors, createRange } from '../../../workers/algorithms/math/matrix.ts';
import type { Transport } from '../../../workers/jobs/contract.ts';
import type { EncoderChoice } from '../../../workers/jobs/embedding/contract.ts';
import { locateModel } from '../../../workers/jobs/stance/locate.ts';
import type { App } from '../../platform/app.ts';
import type { TrainingAuthor } from './read-authors.ts';

interface EmbeddingOptions {
  jobs: Pick<Transport, 'run' | 'listWorkers'>;
  encoder: EncoderChoice;
  signal: AbortSignal;
  onProgress?(share: number): void;
}

const encoders = new WeakMap<App, EncoderChoice>();

/** Returns the encoder of the settings. The first call downloads it if it is a hub name. */
export async function getEncoder(app: App): Promise<EncoderChoice> {
  const choice = app.settings.encoder;
  return (
    encoders.get(app) ?? encoders.getOrInsert(app, { choice, id: (await locateModel(choice)).id })
  );
}

/** Returns each author's input at every level that their text reaches, the full text last. */
export async function embedAuthors(authors: { text: string }[], options: EmbeddingOptions) {
  const { jobs, encoder, signal, onProgress } = options;
  // One job per worker slot, so that a scoring job waits for at most one embedding job.
  const slotCount = jobs.listWorkers().reduce((sum, worker) => sum + worker.slots, 0);
  const concurrencyLimiter = pLimit(slotCount || 1);
  setMaxListeners(0, signal);
  let completedCount = 0;

  async function embedAuthor({ text }: { text: string }): Promise<AuthorInput[]> {
    const passages = splitPassages(text);
    const { vectors } = await jobs.run('embedding', { encoder, texts: passages }, signal);
    onProgress?.(++completedCount / authors.length);
    const lastLevel = getTextLevel(passages.length);
    return createRange(lastLevel + 1).map((level) => {
      const included = passages.slice(0, level < lastLevel ? LEVELS[level] : undefined);
      const lengths = included.map((passage) => passage.length);
      return {
        text: level < lastLevel ? included.join('') : text,
        embedding: averageVectors(vectors.slice(0, included.length), lengths),
      };
    });
  }

  try {
    return await concurrencyLimiter.map(authors, embedAuthor);
  } finally {
    concurrencyLimiter.clearQueue();
  }
}

export function assertTrainable(authors: TrainingAuthor[]): void {
  if (Object.keys(buildClassificationTasks(authors)).length) return;
  throw new AppError({
    en: `Found ${authors.length} authors with a text and a gender (female or male) or an age. Training needs at least ${MIN_AUTHORS_PER_CLASS} of each gender, or of each of two age bands.`,
    zh: `找到 ${authors.length} 位带有文本和性别（男或女）或年龄的作者。训练需要男女各至少 ${MIN_AUTHORS_PER_CLASS} 位，或两个年龄段各至少 ${MIN_AUTHORS_PER_CLASS} 位。`,
  });
}

export async function embedLabelledAuthors(authors: TrainingAuthor[], options: EmbeddingOptions) {
  const inputs = await embedAuthors(authors, options);
  return authors.map(({ gender, age }, index) => ({ gender, age, levels: inputs[index] ?? [] }));
}
