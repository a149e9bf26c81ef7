import type { LabelledPrediction } from '../../../workers/algorithms/correction/calibration.ts';
import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import type { Topic } from '../topics/schema.ts';

/** Of `topic_posts AS tp`, in the order of `STANCES`. */
export const PROBABILITIES = sql`[tp.p_favor, tp.p_neutral, tp.p_against]`;

/** The rows of `labels` or `sample_posts` for the topic's current target. */
export function selectForTarget(tableName: Sql, { id, target }: Pick<Topic, 'id' | 'target'>): Sql {
  return sql`(FROM ${tableName} WHERE topic_id = ${id} AND target = ${target})`;
}

/** The labels of the topic's scored posts. `label` is the stance's index in `STANCES`. */
export function selectScoredLabels(topic: Topic): Sql {
  return sql`(
    SELECT post_id, kind, labelled_at, 1 - label_rows.stance AS label, tp.words_hash,
           tp.context_hash, ${PROBABILITIES} AS probabilities
    FROM ${selectForTarget(sql`labels`, topic)} AS label_rows JOIN topic_posts AS tp USING (post_id)
    WHERE tp.topic_id = ${topic.id} AND tp.status = 'scored' AND tp.model = ${topic.model})`;
}

export interface SampleLabel extends LabelledPrediction {
  postId: number;
  cohort: number;
  drawnFrom: number;
}

/** The labels that evaluate the model. Corrections are not random, so they are excluded. */
export function listSampleLabels(db: Reader, topic: Topic): Promise<SampleLabel[]> {
  return db.all(sql`
    SELECT post_id AS postId, label, probabilities, cohort, drawn_from AS drawnFrom
    FROM ${selectScoredLabels(topic)} JOIN ${selectForTarget(sql`sample_posts`, topic)} USING (post_id)
    WHERE kind = 'sample' ORDER BY place`);
}
