import { getTopStance, STANCE_SCORE } from '../../../common/stances.ts';
import type { StancePrediction } from '../../../workers/jobs/stance/contract.ts';
import { type Sql, sql, toSqlTable } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import type { Topic } from '../topics/schema.ts';

/** One result serves every post of a topic that has the same text and context. */
export interface ScoreKey {
  textHash: string;
  contextHash?: string | null;
}

export type ScoreResult = StancePrediction | { status: 'failed'; failure: string };

const CLEAR_STAGED_SCORE = sql`
  staged_model = NULL, staged_favor = NULL, staged_neutral = NULL, staged_against = NULL,
  staged_stance = NULL`;

/** Assignments for an UPDATE of `topic_posts`. Labels stay. */
export const CLEAR_SCORE = sql`
  failure = NULL, model = NULL, p_favor = NULL, p_neutral = NULL, p_against = NULL,
  model_stance = NULL, adapted_stance = NULL, ${CLEAR_STAGED_SCORE}`;

const SCORE_COLUMNS = {
  textHash: 'UBIGINT',
  contextHash: 'UBIGINT',
  status: 'VARCHAR',
  failure: 'VARCHAR',
  favor: 'FLOAT',
  neutral: 'FLOAT',
  against: 'FLOAT',
  stance: 'TINYINT',
};

/** On `topic_posts AS tp`: the row has another model's result, and none from `modelId` yet. */
export function needsRescoring(modelId: string): Sql {
  return sql`(tp.model <> ${modelId} AND tp.status <> 'pending'
              AND tp.staged_model IS DISTINCT FROM ${modelId})`;
}

/**
 * Stores the scores of pending posts, and stages those that replace another model's. Returns the
 * number of rows changed, which is 0 for a result that is stored twice or whose input has changed.
 */
export async function storeScores(
  tx: Transaction,
  topic: Topic,
  modelId: string,
  results: { key: ScoreKey; result: ScoreResult }[],
): Promise<number> {
  const rows = results.map(
    ({ key: { textHash, contextHash }, result }): Record<string, unknown> => {
      if (result.status !== 'scored') return { textHash, contextHash, ...result };
      const { favor, neutral, against } = result.probabilities;
      const stance = STANCE_SCORE[getTopStance(result.probabilities)];
      return { textHash, contextHash, status: result.status, favor, neutral, against, stance };
    },
  );
  const updateRows = (condition: Sql, assignments: Sql) =>
    tx.run(sql`
      UPDATE topic_posts AS tp SET ${assignments} FROM ${toSqlTable(rows, SCORE_COLUMNS)} AS result
      WHERE topic_id = ${topic.id} AND ${condition}
        AND words_hash = textHash AND context_hash IS NOT DISTINCT FROM contextHash`);
  const scoredCount = await updateRows(
    sql`tp.status = 'pending'`,
    sql`status = result.status, failure = result.failure, model = ${modelId},
        model_stance = result.stance, p_favor = favor, p_neutral = neutral, p_against = against`,
  );
  if (topic.model === modelId) return scoredCount;
  const stagedCount = await updateRows(
    needsRescoring(modelId),
    sql`staged_model = ${modelId}, staged_stance = result.stance,
        staged_favor = favor, staged_neutral = neutral, staged_against = against`,
  );
  return scoredCount + stagedCount;
}

/** Marks as outdated the topics that hold scores from an upgrade that was abandoned midway. */
export async function markOutdatedTopics(
  db: Pick<Transaction, 'run'>,
  modelId: string,
): Promise<void> {
  await db.run(sql`
    UPDATE topics SET model = other.model, revision = revision + 1
    FROM (SELECT topic_id, any_value(model) AS model FROM topic_posts AS tp
          WHERE ${needsRescoring(modelId)} GROUP BY topic_id) AS other
    WHERE id = topic_id AND topics.model = ${modelId}`);
}

/** Advancing the revision retires the topic's adapter and the results that are in flight. */
function setTopicModel(tx: Transaction, topicId: number, modelId: string): Promise<number> {
  return tx.run(sql`
    UPDATE topics SET model = ${modelId}, revision = revision + 1 WHERE id = ${topicId}`);
}

/** Replaces a topic's scores with the staged ones. Posts that have none become pending. */
export async function promoteStagedScores(
  tx: Transaction,
  topicId: number,
  modelId: string,
): Promise<void> {
  await setTopicModel(tx, topicId, modelId);
  const isOutdated = sql`topic_id = ${topicId} AND model <> ${modelId}`;
  await tx.run(sql`
    UPDATE topic_posts
    SET status = 'scored', failure = NULL, model = staged_model, model_stance = staged_stance,
        p_favor = staged_favor, p_neutral = staged_neutral, p_against = staged_against,
        adapted_stance = NULL, ${CLEAR_STAGED_SCORE}
    WHERE ${isOutdated} AND staged_model = ${modelId} AND staged_stance IS NOT NULL`);
  await tx.run(sql`UPDATE topic_posts SET status = 'pending', ${CLEAR_SCORE} WHERE ${isOutdated}`);
}

/** Clears all of a topic's scores at once, so that no chart mixes two targets. */
export async function invalidateTopicScores(
  tx: Transaction,
  topicId: number,
  modelId: string,
): Promise<void> {
  await setTopicModel(tx, topicId, modelId);
  await tx.run(sql`
    UPDATE topic_posts SET status = 'pending', ${CLEAR_SCORE}
    WHERE topic_id = ${topicId} AND status <> 'empty'`);
}

export async function retryFailedPosts(tx: Transaction, topicId: number): Promise<void> {
  await tx.run(sql`
    UPDATE topic_posts SET status = 'pending', ${CLEAR_SCORE}
    WHERE topic_id = ${topicId} AND status = 'failed'`);
}

/** Stores the adapter's stances, except where the post's input has changed since it was read. */
export async function storeAdaptedStances(
  tx: Transaction,
  topicId: number,
  rows: (ScoreKey & { id: number; adaptedStance: number })[],
): Promise<void> {
  const columns = {
    id: 'BIGINT',
    textHash: 'UBIGINT',
    contextHash: 'UBIGINT',
    adaptedStance: 'TINYINT',
  };
  await tx.run(sql`
    UPDATE topic_posts SET adapted_stance = adaptedStance FROM ${toSqlTable(rows, columns)}
    WHERE topic_id = ${topicId} AND post_id = id AND status = 'scored'
      AND words_hash = textHash AND context_hash IS NOT DISTINCT FROM contextHash`);
}

export async function clearAdaptedStances(tx: Transaction, topicId: number): Promise<void> {
  await tx.run(sql`
    UPDATE topic_posts SET adapted_stance = NULL
    WHERE topic_id = ${topicId} AND adapted_stance IS NOT NULL`);
}
