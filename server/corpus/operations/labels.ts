import type { User } from '../../../common/roles.ts';
import type { App } from '../../platform/app.ts';
import { type Sql, sql, toSqlTable } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import { selectForTarget } from '../labels/scored-labels.ts';
import { getTopic } from '../topics/get-topics.ts';
import type { Topic } from '../topics/schema.ts';

export interface Label {
  postId: number;
  kind: 'sample' | 'correction';
  stance: number;
}

/** The effective label for each of a topic's posts: the latest, for the current target. */
function selectEffectiveLabels(topicId: number): Sql {
  return sql`(
    FROM labels
    WHERE topic_id = ${topicId} AND target = (SELECT target FROM topics WHERE id = ${topicId})
    QUALIFY row_number() OVER (PARTITION BY post_id ORDER BY labelled_at DESC, kind) = 1)`;
}

/** Updates `label_stance`. Call it when the labels, the target or the membership change. */
export async function syncLabels(tx: Transaction, topicId: number): Promise<void> {
  await tx.run(sql`
    UPDATE topic_posts SET label_stance = NULL
    WHERE topic_id = ${topicId} AND label_stance IS NOT NULL
      AND post_id NOT IN (SELECT post_id FROM ${selectEffectiveLabels(topicId)})`);
  await tx.run(sql`
    UPDATE topic_posts AS tp SET label_stance = label.stance
    FROM ${selectEffectiveLabels(topicId)} AS label
    WHERE tp.topic_id = ${topicId} AND tp.post_id = label.post_id
      AND tp.label_stance IS DISTINCT FROM label.stance`);
}

/** Runs `callback` in a transaction, then updates the topic's stances and emits `scores`. */
export async function changeLabels<Result>(
  app: App,
  topicId: number,
  callback: (tx: Transaction, topic: Topic) => Promise<Result>,
): Promise<Result> {
  const result = await app.store.write(async (tx) => {
    const result = await callback(tx, await getTopic(tx, topicId));
    await syncLabels(tx, topicId);
    return result;
  });
  app.events.emit('scores', [topicId]);
  return result;
}

/** Each label replaces its post's label of the same kind. */
export async function putLabels(tx: Transaction, topic: Topic, user: User, labels: Label[]) {
  const newLabels = toSqlTable(labels, { postId: 'BIGINT', kind: 'VARCHAR', stance: 'TINYINT' });
  await tx.run(sql`
    DELETE FROM labels USING ${newLabels} AS new_labels
    WHERE topic_id = ${topic.id} AND target = ${topic.target}
      AND post_id = postId AND labels.kind = new_labels.kind`);
  await tx.run(sql`
    INSERT INTO labels
    SELECT ${topic.id}, postId, ${topic.target}, kind, stance, ${Date.now()}, ${user.name}
    FROM ${newLabels}`);
}

/** Returns the number of deleted labels, 0 or 1. */
export function deleteLabel(tx: Transaction, topic: Topic, postId: number, kind: Label['kind']) {
  return tx.run(sql`
    DELETE FROM labels WHERE topic_id = ${topic.id} AND target = ${topic.target}
      AND post_id = ${postId} AND kind = ${kind}`);
}

/**
 * Copies the labels given for `target` to the posts that have none for the current one, and returns
 * their number. Sample labels become corrections if a new sample exists: the rest is not random.
 */
export async function copyLabels(tx: Transaction, topic: Topic, target: string): Promise<number> {
  const previous = { id: topic.id, target };
  const keepsSample = !(await tx.first(selectForTarget(sql`sample_posts`, topic)));
  if (keepsSample) {
    await tx.run(sql`
      INSERT INTO sample_posts SELECT * REPLACE (${topic.target} AS target)
      FROM ${selectForTarget(sql`sample_posts`, previous)}`);
  }
  return tx.run(sql`
    INSERT INTO labels
    SELECT * REPLACE (${topic.target} AS target, if(${keepsSample}, kind, 'correction') AS kind)
    FROM ${selectForTarget(sql`labels`, previous)}
    WHERE post_id NOT IN (SELECT post_id FROM ${selectForTarget(sql`labels`, topic)})
    QUALIFY ${keepsSample}
         OR row_number() OVER (PARTITION BY post_id ORDER BY labelled_at DESC) = 1`);
}
