import { throwNotFound } from '../../../common/errors.ts';
import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import type { Topic } from './schema.ts';

export function listTopics(db: Reader, condition: Sql = sql`true`): Promise<Topic[]> {
  return db.all(sql`
    SELECT id, name, target, time_zone AS timeZone, rule, state, model, revision,
           created_at AS createdAt
    FROM topics WHERE ${condition} ORDER BY id`);
}

export async function getTopic(db: Reader, id: number): Promise<Topic> {
  const [topic] = await listTopics(db, sql`id = ${id}`);
  return topic ?? throwNotFound({ en: 'topic', zh: '话题' });
}

/** The ids of the topics that hold sample posts. */
export async function getSyntheticTopicIds(db: Reader): Promise<Set<number>> {
  const rows = await db.all<{ id: number }>(sql`
    SELECT DISTINCT topic_id AS id FROM topic_posts
    WHERE source_id IN (SELECT id FROM sources WHERE kind = 'sample')`);
  return new Set(rows.map((row) => row.id));
}

export interface TopicSource {
  sourceId: number;
  name: string;
  kind: string;
  newestAt: number;
}

/** Returns the sources of a topic's posts, by descending post count. */
export function getTopicSources(db: Reader, topicId: number): Promise<TopicSource[]> {
  return db.all(sql`
    SELECT id AS sourceId, name, kind, newestAt FROM sources JOIN (
      SELECT source_id, count(*) AS posts, max(posted_at) AS newestAt
      FROM topic_posts WHERE topic_id = ${topicId} GROUP BY source_id) ON source_id = id
    ORDER BY posts DESC, id`);
}
