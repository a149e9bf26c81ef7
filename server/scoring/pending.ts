import { PAIRS_PER_JOB } from '../../workers/jobs/contract.ts';
import { needsRescoring, type ScoreResult, storeScores } from '../corpus/operations/scores.ts';
import { listTopics } from '../corpus/topics/get-topics.ts';
import type { Topic } from '../corpus/topics/schema.ts';
import { type Sql, sql } from '../platform/database/sql.ts';
import type { Reader, Transaction } from '../platform/database/transaction.ts';
import { formatScoreKey, loadScoringInputs, type ScoringInput } from './inputs.ts';

const MAX_POSTS_PER_FETCH = 20_000;

export interface Batch {
  topic: Topic;
  inputs: ScoringInput[];
  failureCount: number;
}

/** The topic's newest pending posts, then the newest that only an earlier model has scored. */
async function loadNewestInputs(db: Reader, topic: Topic, modelId: string, limit: number) {
  const load = (condition: Sql, rowCount: number) =>
    loadScoringInputs(
      db,
      sql`
      SELECT post_id, posted_at FROM topic_posts AS tp
      WHERE topic_id = ${topic.id} AND ${condition} ORDER BY posted_at DESC LIMIT ${rowCount}`,
    );
  const pending = await load(sql`status = 'pending'`, limit);
  if (topic.model === modelId) return pending;
  return [...pending, ...(await load(needsRescoring(modelId), limit - pending.length))];
}

/**
 * About `batchCount` batches, without the inputs that are `inFlight`. Topics are interleaved, so
 * that one topic's backlog never delays another's new posts.
 */
export async function fetchPendingBatches(
  db: Reader,
  { model, batchCount, inFlight }: { model: string; batchCount: number; inFlight: Batch[] },
): Promise<Batch[]> {
  const hasPending = sql`id IN (SELECT topic_id FROM topic_posts WHERE status = 'pending')`;
  const topics = await listTopics(
    db,
    sql`state = 'active' AND (model <> ${model} OR ${hasPending})`,
  );
  const limit = Math.min(
    Math.ceil(batchCount / topics.length) * PAIRS_PER_JOB,
    MAX_POSTS_PER_FETCH,
  );
  const rounds: Batch[][] = [];
  for (const topic of topics) {
    const inFlightKeys = new Set(
      inFlight
        .filter((batch) => batch.topic.id === topic.id && batch.topic.revision === topic.revision)
        .flatMap((batch) => batch.inputs.map(formatScoreKey)),
    );
    const newest = await loadNewestInputs(db, topic, model, limit + inFlightKeys.size);
    const inputs = newest.filter((input) => !inFlightKeys.has(formatScoreKey(input)));
    for (let round = 0; inputs.length; round++) {
      const batch = { topic, inputs: inputs.splice(0, PAIRS_PER_JOB), failureCount: 0 };
      rounds[round] = [...(rounds[round] ?? []), batch];
    }
  }
  return rounds.flat();
}

export interface FinishedBatch {
  batch: Batch;
  /** One per input. */
  results: ScoreResult[];
}

/** Returns the number of rows changed by topic id. Results for an earlier revision are dropped. */
export async function storeResults(tx: Transaction, modelId: string, finished: FinishedBatch[]) {
  const countByTopic = new Map<number, number>();
  for (const topic of await listTopics(tx)) {
    const results = finished
      .filter(({ batch }) => batch.topic.id === topic.id && batch.topic.revision === topic.revision)
      .flatMap(({ batch, results }) =>
        batch.inputs.map((key, index) => ({ key, result: results[index] as ScoreResult })),
      );
    if (results.length) countByTopic.set(topic.id, await storeScores(tx, topic, modelId, results));
  }
  return countByTopic;
}
