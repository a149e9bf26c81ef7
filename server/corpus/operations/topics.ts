import { isDeepStrictEqual } from 'node:util';
import { AppError } from '../../../common/errors.ts';
import type { App } from '../../platform/app.ts';
import { deleteRelatedRows } from '../../platform/database/delete-related.ts';
import { sql, toSqlJson } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import { getTopic } from '../topics/get-topics.ts';
import type { Rule, Topic, TopicChange, TopicInput } from '../topics/schema.ts';
import { syncLabels } from './labels.ts';
import { rebuildTopicMembership } from './membership.ts';
import { invalidateTopicScores } from './scores.ts';

/** Runs `callback` in a transaction, and emits `topics` after the commit. */
export async function changeTopics<Result>(
  app: App,
  callback: (tx: Transaction) => Promise<Result>,
) {
  const result = await app.store.write(callback);
  app.events.emit('topics');
  return result;
}

async function assertSourceExists(tx: Transaction, { sourceId }: Rule): Promise<void> {
  if (sourceId === undefined || (await tx.first(sql`FROM sources WHERE id = ${sourceId}`))) return;
  const message = { en: `Source ${sourceId} does not exist.`, zh: `数据源 ${sourceId} 不存在。` };
  throw new AppError(message, { field: 'rule.sourceId' });
}

/** Inserts a topic and assigns the stored posts that match its rule. */
export async function insertTopic(
  tx: Transaction,
  input: TopicInput,
  modelId: string,
): Promise<Topic> {
  await assertSourceExists(tx, input.rule);
  const { id } = await tx.one<{ id: number }>(sql`
    INSERT INTO topics (name, target, time_zone, rule, model, created_at)
    VALUES (${input.name}, ${input.target}, ${input.timeZone}, ${toSqlJson(input.rule)},
            ${modelId}, ${Date.now()})
    RETURNING id`);
  const topic = await getTopic(tx, id);
  await rebuildTopicMembership(tx, topic);
  return topic;
}

/** Applies `change` to a topic, and to the membership, scores and labels that depend on it. */
export async function applyTopicChange(
  tx: Transaction,
  before: Topic,
  change: TopicChange,
  modelId: string,
): Promise<{ hasNewRule: boolean }> {
  const after = { ...before, ...change };
  const hasNewRule = !isDeepStrictEqual(before.rule, after.rule);
  if (hasNewRule) await assertSourceExists(tx, after.rule);
  await tx.run(sql`
    UPDATE topics SET name = ${after.name}, target = ${after.target}, state = ${after.state},
                      time_zone = ${after.timeZone}, rule = ${toSqlJson(after.rule)}
    WHERE id = ${after.id}`);
  if (hasNewRule || (before.state === 'archived' && after.state !== 'archived')) {
    await rebuildTopicMembership(tx, after);
  }
  if (after.target !== before.target) await invalidateTopicScores(tx, after.id, modelId);
  await syncLabels(tx, after.id);
  return { hasNewRule };
}

/** Deletes a topic and its rows in every table. Its posts stay, for other topics. */
export async function deleteTopicRows(tx: Transaction, id: number): Promise<void> {
  await deleteRelatedRows(tx, 'topic_id', sql`${id}`);
  await tx.run(sql`DELETE FROM topics WHERE id = ${id}`);
}
