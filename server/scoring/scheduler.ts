import { JOB_TIMEOUT_MS, JobFailedError } from '../../workers/jobs/contract.ts';
import { needsRescoring, promoteStagedScores } from '../corpus/operations/scores.ts';
import { changeTopics } from '../corpus/operations/topics.ts';
import { listTopics } from '../corpus/topics/get-topics.ts';
import type { App } from '../platform/app.ts';
import { sql } from '../platform/database/sql.ts';
import { runPeriodically } from '../platform/periodic.ts';
import { type Batch, type FinishedBatch, fetchPendingBatches, storeResults } from './pending.ts';

const TICK_MS = 100;
/** Results are stored together, because each write scans the topic's pending rows. */
const STORE_INTERVAL_MS = 500;
/** While there is a backlog, the queue is rebuilt at this interval, newest posts first. */
const REFETCH_INTERVAL_MS = 2000;
const PREFETCH_BATCHES_PER_SLOT = 12;
const MAX_ATTEMPTS = 3;
const DRAIN_TIMEOUT_MS = 5000;

/** Switches each topic that the server's model has fully rescored over to the new scores. */
async function completeUpgrades(app: App): Promise<void> {
  const modelId = app.model.id;
  for (const { id } of await listTopics(app.store, sql`model <> ${modelId}`)) {
    const isIncomplete = await app.store.first(sql`
      SELECT 1 FROM topic_posts AS tp WHERE topic_id = ${id} AND ${needsRescoring(modelId)} LIMIT 1`);
    if (isIncomplete) continue;
    await changeTopics(app, (tx) => promoteStagedScores(tx, id, modelId));
    app.events.emit('scores', [id]);
  }
}

/**
 * Dispatches pending posts to the workers and stores the results, until `shutdownSignal` aborts.
 * Its state is disposable: work that is lost here is still pending in the store.
 */
export async function scorePending(
  app: App,
  shutdownSignal: AbortSignal,
  onStored: (countByTopic: Map<number, number>) => void = () => {},
): Promise<void> {
  const { store, jobs, model, events, log } = app;
  let ready: Batch[] = [];
  const retries: Batch[] = [];
  const running = new Map<Batch, Promise<void>>();
  const finished: FinishedBatch[] = [];
  let mayHaveMore = true;
  let storedAt = 0;
  let fetchedAt = 0;

  const countSlots = () =>
    jobs.listWorkers().reduce((sum, worker) => sum + (worker.refused ? 0 : worker.slots), 0);

  /** A failed batch is retried one input at a time, so that one bad post blocks no other. */
  function recordFailure(batch: Batch, failure: string): void {
    const failureCount = batch.failureCount + 1;
    if (failureCount >= MAX_ATTEMPTS) {
      finished.push({ batch, results: [{ status: 'failed', failure }] });
    } else {
      retries.push(...batch.inputs.map((input) => ({ ...batch, inputs: [input], failureCount })));
    }
  }

  async function runBatch(batch: Batch): Promise<void> {
    const { target } = batch.topic;
    const pairs = batch.inputs.map(({ text, context }) => ({ target, text, context }));
    try {
      const output = await jobs.run('stance', { pairs }, AbortSignal.timeout(JOB_TIMEOUT_MS));
      finished.push({ batch, results: output.predictions });
    } catch (error) {
      log.warn({ err: error, topic: batch.topic.id }, 'scoring job failed');
      if (error instanceof JobFailedError) recordFailure(batch, error.message);
      else mayHaveMore = true;
    }
  }

  function dispatch(): void {
    while (!shutdownSignal.aborted && running.size < 2 * countSlots()) {
      const batch = retries.shift() ?? ready.shift();
      if (!batch) return;
      const job = runBatch(batch).then(() => {
        running.delete(batch);
        dispatch();
      });
      running.set(batch, job);
    }
  }

  async function storeFinished(): Promise<void> {
    const results = [...finished];
    if (!results.length) return;
    const countByTopic = await store.write((tx) => storeResults(tx, model.id, results));
    finished.splice(0, results.length);
    storedAt = Date.now();
    onStored(countByTopic);
    events.emit('scores', [...countByTopic.keys()]);
  }

  async function fetchPending(): Promise<void> {
    mayHaveMore = false;
    fetchedAt = Date.now();
    // The next few batches stay, to keep the workers busy while the store is read.
    ready = ready.slice(0, 4 * countSlots());
    const inFlight = [
      ...ready,
      ...retries,
      ...running.keys(),
      ...finished.map(({ batch }) => batch),
    ];
    const request = {
      model: model.id,
      batchCount: PREFETCH_BATCHES_PER_SLOT * countSlots(),
      inFlight,
    };
    const batches = await completeUpgrades(app)
      .then(() => fetchPendingBatches(store, request))
      .catch((error) => {
        mayHaveMore = true;
        throw error;
      });
    ready.push(...batches);
    mayHaveMore ||= batches.length + inFlight.length > 0;
  }

  const onPosts = () => {
    mayHaveMore = true;
  };
  const onTopics = () => {
    ready = [];
    mayHaveMore = true;
  };
  events.on('posts', onPosts).on('topics', onTopics);

  await runPeriodically({ intervalMs: TICK_MS, shutdownSignal, log }, async () => {
    if (!running.size || Date.now() - storedAt > STORE_INTERVAL_MS) await storeFinished();
    const isFetchDue =
      ready.length < 4 * countSlots() || Date.now() - fetchedAt > REFETCH_INTERVAL_MS;
    if (mayHaveMore && isFetchDue && countSlots()) await fetchPending();
    dispatch();
  });

  events.off('posts', onPosts).off('topics', onTopics);
  const drainTimeout = new Promise((resolve) => setTimeout(resolve, DRAIN_TIMEOUT_MS).unref());
  await Promise.race([Promise.all(running.values()), drainTimeout]);
  await storeFinished().catch((error) => log.error({ err: error }, 'could not store last scores'));
}
