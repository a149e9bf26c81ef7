import type { z } from 'zod';
import { AppError, throwNotFound } from '../../../common/errors.ts';
import type { User } from '../../../common/roles.ts';
import { mapStances, STANCE_SCORE, STANCES } from '../../../common/stances.ts';
import { findMaxIndex } from '../../../workers/algorithms/math/matrix.ts';
import { listSampleLabels, selectForTarget } from '../../corpus/labels/scored-labels.ts';
import {
  changeLabels,
  copyLabels,
  deleteLabel,
  putLabels,
} from '../../corpus/operations/labels.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { getAdapter } from '../../scoring/adapters/stored-adapters.ts';
import type { LabelKind, labelInput, labelParams, review } from './schema.ts';

type LabelKey = z.output<typeof labelParams>;

const TARGET_CHANGED = {
  en: "The topic's target has been changed. Read the new one, then label the post again.",
  zh: '话题的立场对象已被修改，请按新的对象重新标注。',
};
const NOT_DRAWN = { en: 'This post is not in the random sample.', zh: '该帖子不在随机样本中。' };
const LABEL_NOT_FOUND = {
  correction: {
    en: 'This post has no correction. To overrule a label of the random sample, choose another stance.',
    zh: '该帖子没有更正记录。如需改变随机样本的标注，请另选一个立场。',
  },
  sample: { en: 'This post has no sample label.', zh: '该帖子没有样本标注。' },
};

export function setLabel(app: App, user: User, key: LabelKey, input: z.output<typeof labelInput>) {
  const { id, postId } = key;
  return changeLabels(app, id, async (tx, topic) => {
    if ((input.target ?? topic.target) !== topic.target) {
      throw new AppError(TARGET_CHANGED, { status: 409 });
    }
    const isPost = sql`topic_id = ${id} AND post_id = ${postId}`;
    if (!(await tx.first(sql`SELECT 1 FROM topic_posts WHERE ${isPost}`))) {
      throwNotFound({ en: 'post', zh: '帖子' });
    }
    const drawn = sql`FROM ${selectForTarget(sql`sample_posts`, topic)} WHERE ${isPost}`;
    if (input.kind === 'sample' && !(await tx.first(drawn))) {
      throw new AppError(NOT_DRAWN, { status: 409 });
    }
    const stance = STANCE_SCORE[input.stance];
    await putLabels(tx, topic, user, [{ postId, kind: input.kind, stance }]);
  });
}

export function undoLabel(app: App, { id, postId }: LabelKey, kind: LabelKind): Promise<void> {
  return changeLabels(app, id, async (tx, topic) => {
    const deletedCount = await deleteLabel(tx, topic, postId, kind);
    if (!deletedCount) throw new AppError(LABEL_NOT_FOUND[kind], { status: 404 });
  });
}

export function copyLabelsFromTarget(app: App, user: User, topicId: number, target: string) {
  return changeLabels(app, topicId, async (tx, topic) => {
    const labels = await copyLabels(tx, topic, target);
    await writeAuditEntry(tx, user, 'labels.carry', { topic: topic.name, from: target, labels });
    return { labels };
  });
}

/** Returns a topic's labelling progress. Only posts currently in the topic are counted. */
export async function getReview(db: Reader, topic: Topic): Promise<z.input<typeof review>> {
  const labels = selectForTarget(sql`labels`, topic);
  const inTopic = sql`post_id IN (SELECT post_id FROM topic_posts WHERE topic_id = ${topic.id})`;
  const [{ corrections, ...sample }, sampleLabels, adapter, earlier] = await Promise.all([
    db.one<{ corrections: number; labelled: number; drawn: number }>(sql`
      SELECT count(*) FILTER (kind = 'correction') AS corrections,
             count(*) FILTER (kind = 'sample') AS labelled,
             count(*) FILTER (kind = 'drawn') AS drawn
      FROM (SELECT post_id, kind FROM ${labels}
            UNION ALL SELECT post_id, 'drawn' FROM ${selectForTarget(sql`sample_posts`, topic)})
      WHERE ${inTopic}`),
    listSampleLabels(db, topic),
    getAdapter(db, topic),
    db.all<{ target: string; labels: number }>(sql`
      SELECT target, count(DISTINCT post_id) AS labels FROM labels
      WHERE topic_id = ${topic.id} AND post_id NOT IN (SELECT post_id FROM ${labels})
      GROUP BY target ORDER BY max(labelled_at) DESC`),
  ]);
  const confusion = mapStances((truth) => {
    const predictions = sampleLabels
      .filter(({ label }) => STANCES[label] === truth)
      .map(({ probabilities }) => STANCES[findMaxIndex(probabilities)]);
    return mapStances((stance) => predictions.filter((predicted) => predicted === stance).length);
  });
  return { target: topic.target, corrections, sample, confusion, adapter, earlier };
}
