import { MAX_SAMPLE_SIZE, MIN_LABELS_TO_ADAPT } from '../../../common/limits.ts';
import type {
  Adapter,
  AdapterEvaluation,
  AdapterExample,
  ScoredText,
} from '../../../workers/algorithms/correction/adapter.ts';
import type { TrainingProcess } from '../../../workers/transports/training-process.ts';
import { PROBABILITIES, selectScoredLabels } from '../../corpus/labels/scored-labels.ts';
import type { Label } from '../../corpus/operations/labels.ts';
import {
  clearAdaptedStances,
  type ScoreKey,
  storeAdaptedStances,
} from '../../corpus/operations/scores.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import type { App } from '../../platform/app.ts';
import { type Sql, sql, toSqlJson } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';

export async function getAdapter(
  db: Reader,
  { id, revision }: Topic,
): Promise<(AdapterEvaluation & { trainedAt: number }) | null> {
  const row = await db.first<{ verdict: AdapterEvaluation; trainedAt: number }>(sql`
    SELECT verdict, trained_at AS trainedAt FROM adapters
    WHERE topic_id = ${id} AND revision = ${revision}`);
  return row ? { ...row.verdict, trainedAt: row.trainedAt } : null;
}

/** Hashes of the current training data and of the stored adapter's. Null where there is none. */
export function getTrainingDataHashes(db: Reader, topic: Topic) {
  return db.one<{ current: string | null; stored: string | null }>(sql`
    SELECT CASE WHEN count(*) FILTER (kind = 'sample') >= ${MIN_LABELS_TO_ADAPT} THEN
             sum(hash(post_id, kind, label, words_hash, context_hash, ${topic.revision}))::VARCHAR END AS current,
           (SELECT basis FROM adapters WHERE topic_id = ${topic.id}) AS stored
    FROM ${selectScoredLabels(topic)}`);
}

/** A post's sample label takes precedence over its correction, to keep cross-validation blind. */
async function loadTrainingExamples(db: Reader, topic: Topic) {
  const rows = await db.all<AdapterExample & Pick<Label, 'kind'>>(sql`
    WITH post_labels AS (
      FROM ${selectScoredLabels(topic)}
      QUALIFY row_number() OVER (PARTITION BY post_id ORDER BY kind DESC) = 1)
    SELECT post_labels.kind, label, probabilities, coalesce(words, text) AS text
    FROM post_labels JOIN posts ON posts.id = post_id ORDER BY post_id`);
  return {
    sample: rows.filter(({ kind }) => kind === 'sample'),
    corrections: rows.filter(({ kind }) => kind === 'correction').slice(-MAX_SAMPLE_SIZE),
  };
}

/** Replaces the topic's adapter. None remains if `dataHash` is null or the adapter does not help. */
export async function trainAdapter(
  app: App,
  callTrainer: TrainingProcess,
  topic: Topic,
  dataHash: string | null,
) {
  const trained = dataHash
    ? await callTrainer('trainAdapter', await loadTrainingExamples(app.store, topic))
    : null;
  await app.store.write(async (tx) => {
    await tx.run(sql`DELETE FROM adapters WHERE topic_id = ${topic.id}`);
    if (trained) {
      await tx.run(sql`
        INSERT INTO adapters
        SELECT id, ${dataHash}, revision, ${toSqlJson(trained.verdict)},
               ${trained.adapter && toSqlJson(trained.adapter)}, 0, ${Date.now()}
        FROM topics WHERE id = ${topic.id} AND revision = ${topic.revision}`);
    }
    if (!trained?.adapter) await clearAdaptedStances(tx, topic.id);
  });
  app.events.emit('scores', [topic.id]);
}

const POSTS_PER_BATCH = 5000;

type UnadaptedPost = ScoredText & ScoreKey & { id: number };

const selectAdoptedAdapter = ({ id, revision }: Topic): Sql =>
  sql`adapters WHERE topic_id = ${id} AND revision = ${revision} AND weights IS NOT NULL`;

/** The next posts without a stance from the current adapter. Until then they keep an earlier one's. */
export async function listUnadaptedPosts(db: Reader, topic: Topic): Promise<UnadaptedPost[]> {
  const adapter = await db.first<{ through: number }>(
    sql`SELECT applied_through AS through FROM ${selectAdoptedAdapter(topic)}`,
  );
  if (!adapter) return [];
  return db.all(sql`
    SELECT id, words_hash::VARCHAR AS textHash, context_hash::VARCHAR AS contextHash,
           coalesce(words, text) AS text, probabilities
    FROM posts JOIN (
      SELECT post_id AS id, context_hash, ${PROBABILITIES} AS probabilities FROM topic_posts AS tp
      WHERE topic_id = ${topic.id} AND status = 'scored' AND model = ${topic.model}
        AND (adapted_stance IS NULL OR post_id > ${adapter.through})
      ORDER BY post_id LIMIT ${POSTS_PER_BATCH}) USING (id)
    ORDER BY id`);
}

/** Sets `adapted_stance` until no scored post lacks it. */
export async function applyAdapter(
  { store, events }: App,
  callTrainer: TrainingProcess,
  topic: Topic,
) {
  const stored = await store.first<{ weights: Adapter }>(
    sql`SELECT weights FROM ${selectAdoptedAdapter(topic)}`,
  );
  if (!stored) return;
  await callTrainer('useAdapter', stored.weights);
  for (let isCurrent = true; isCurrent;) {
    const posts = await listUnadaptedPosts(store, topic);
    if (!posts.length) return;
    const classIndices = await callTrainer('applyAdapter', posts);
    const rows = posts.map(({ id, textHash, contextHash }, index) => {
      return { id, textHash, contextHash, adaptedStance: 1 - Number(classIndices[index]) };
    });
    isCurrent = await store.write(async (tx) => {
      const isSameRevision = sql`id = ${topic.id} AND revision = ${topic.revision}`;
      if (!(await tx.first(sql`FROM topics WHERE ${isSameRevision}`))) return false;
      await storeAdaptedStances(tx, topic.id, rows);
      await tx.run(sql`
        UPDATE adapters SET applied_through = greatest(applied_through, ${rows.at(-1)?.id ?? 0})
        WHERE topic_id = ${topic.id}`);
      return true;
    });
    events.emit('scores', [topic.id]);
  }
}
