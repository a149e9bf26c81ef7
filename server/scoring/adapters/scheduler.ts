import pLimit from 'p-limit';
import { spawnTrainingProcess } from '../../../workers/transports/training-process.ts';
import { listTopics } from '../../corpus/topics/get-topics.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { type App, onDataChange } from '../../platform/app.ts';
import { sql } from '../../platform/database/sql.ts';
import { runPeriodically } from '../../platform/periodic.ts';
import {
  applyAdapter,
  getTrainingDataHashes,
  listUnadaptedPosts,
  trainAdapter,
} from './stored-adapters.ts';

const POLL_INTERVAL_MS = 3000;
/** Training starts once the labels have been unchanged for this long. */
const DEBOUNCE_MS = 20_000;

/** Keeps each topic's adapter trained on its labels, and applied to its posts. */
export function createAdapterScheduler(app: App) {
  const { store, log } = app;
  const trainingMutex = pLimit(1);
  const shutdown = new AbortController();
  const firstSeen = new Map<number, { dataHash: string | null; time: number }>();

  function hasDebounceElapsed(topicId: number, dataHash: string | null): boolean {
    const seen = firstSeen.get(topicId);
    if (seen?.dataHash === dataHash) return Date.now() - seen.time >= DEBOUNCE_MS;
    firstSeen.set(topicId, { dataHash, time: Date.now() });
    return false;
  }

  /** Returns whether the adapter is up to date. */
  function update(topic: Topic, { now = false } = {}): Promise<boolean> {
    return trainingMutex(async () => {
      const { current, stored } = await getTrainingDataHashes(store, topic);
      const shouldTrain = current !== stored && (now || hasDebounceElapsed(topic.id, current));
      if (shouldTrain || (await listUnadaptedPosts(store, topic)).length) {
        await spawnTrainingProcess(shutdown.signal, async (callTrainer) => {
          if (shouldTrain) await trainAdapter(app, callTrainer, topic, current);
          await applyAdapter(app, callTrainer, topic);
        });
      }
      return shouldTrain || current === stored;
    });
  }

  async function background(shutdownSignal: AbortSignal): Promise<void> {
    shutdownSignal.addEventListener('abort', () => shutdown.abort());
    let isStale = true;
    onDataChange(app, () => (isStale = true));
    await runPeriodically({ intervalMs: POLL_INTERVAL_MS, shutdownSignal, log }, async () => {
      if (!isStale) return;
      isStale = false;
      const reviewed = sql`
        id IN (SELECT topic_id FROM sample_posts UNION SELECT topic_id FROM adapters)`;
      for (const topic of await listTopics(store, reviewed)) {
        const isDone = await update(topic).catch((error) => {
          if (!shutdownSignal.aborted) log.error({ err: error, topic: topic.id }, 'adapter failed');
          return true;
        });
        isStale ||= !isDone;
      }
    });
    await trainingMutex(() => {});
  }

  return { update, background };
}
