import { AppError, getErrorMessage, type LocalizedMessage } from '../../../common/errors.ts';
import type { User } from '../../../common/roles.ts';
import { spawnTrainingProcess } from '../../../workers/transports/training-process.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { runPeriodically } from '../../platform/periodic.ts';
import { assertTrainable, embedLabelledAuthors, getEncoder } from './embed-authors.ts';
import { estimateAuthors } from './estimate-authors.ts';
import { storeModel } from './models.ts';
import type { TrainingAuthor } from './read-authors.ts';
import type { Progress } from './schema.ts';

const POLL_INTERVAL_MS = 1000;
/** A scan for new authors reads all posts, so new posts trigger at most one per interval. */
const RESCAN_INTERVAL_MS = 60_000;

const ALREADY_TRAINING = { en: 'A training is running already.', zh: '已有训练正在进行。' };

interface TrainingRun {
  progress: Progress;
  controller: AbortController;
  completion?: Promise<void>;
}

/** Trains one model at a time, and keeps the authors' estimates up to date. */
export function createAudienceTrainer(app: App) {
  const { store, jobs, events, log } = app;
  let running: TrainingRun | undefined;
  let failure: LocalizedMessage | null = null;
  let nextScanTime = 0;

  async function trainModel(origin: string, authors: TrainingAuthor[], run: TrainingRun) {
    const { signal } = run.controller;
    const createReporter = (step: Progress['step']) => (share: number) => {
      run.progress = { step, share };
    };
    const encoder = await getEncoder(app);
    const onProgress = createReporter('embedding');
    const labelled = await embedLabelledAuthors(authors, { jobs, encoder, signal, onProgress });
    createReporter('training')(0);
    const trained = await spawnTrainingProcess(signal, (callTrainer) =>
      callTrainer('trainAudience', labelled, createReporter('training')),
    );
    const metadata = { origin, encoder: encoder.id, authors: authors.length };
    await store.write((tx) => storeModel(tx, metadata, trained));
    nextScanTime = 0;
  }

  async function start(user: User, origin: string, authors: TrainingAuthor[]): Promise<void> {
    assertTrainable(authors);
    if (running) throw new AppError(ALREADY_TRAINING, { status: 409 });
    const controller = new AbortController();
    failure = null;
    running = { progress: { step: 'embedding', share: 0 }, controller };
    running.completion = trainModel(origin, authors, running)
      .catch((error) => {
        if (controller.signal.aborted) return;
        failure = getErrorMessage(error);
        log.error({ err: error }, 'audience training failed');
      })
      .finally(() => {
        running = undefined;
      });
    await writeAuditEntry(store, user, 'audience.train', { origin, authors: authors.length });
  }

  async function cancel(): Promise<void> {
    running?.controller.abort();
    await running?.completion;
  }

  async function background(shutdownSignal: AbortSignal): Promise<void> {
    const scheduleScan = (delayMs: number) => () => {
      nextScanTime = Math.min(nextScanTime, Date.now() + delayMs);
    };
    events.on('posts', scheduleScan(RESCAN_INTERVAL_MS)).on('topics', scheduleScan(0));
    await runPeriodically({ intervalMs: POLL_INTERVAL_MS, shutdownSignal, log }, async () => {
      if (Date.now() < nextScanTime) return;
      nextScanTime = Number.POSITIVE_INFINITY;
      try {
        if (await estimateAuthors(app, shutdownSignal)) nextScanTime = 0;
      } catch (error) {
        scheduleScan(RESCAN_INTERVAL_MS)();
        if (!shutdownSignal.aborted) throw error;
      }
    });
    await cancel();
  }

  const getStatus = () => ({ running: running?.progress ?? null, failure });
  return { start, cancel, getStatus, background };
}
