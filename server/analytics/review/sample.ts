import type { z } from 'zod';
import { AppError } from '../../../common/errors.ts';
import { MAX_SAMPLE_SIZE } from '../../../common/limits.ts';
import { pickItems } from '../../../workers/algorithms/classifiers/folds.ts';
import {
  allocateDraws,
  sampleLowDiscrepancyIndices,
} from '../../../workers/algorithms/correction/sampling.ts';
import { selectForTarget } from '../../corpus/labels/scored-labels.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { isIn, joinSql, type Sql, sql, toSqlTable } from '../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../platform/database/transaction.ts';
import type { blindPost } from './schema.ts';

/** Draws come from a random pool of this size, so that a whole topic is never sorted by time. */
const POOL_SIZE = 20_000;

/** Returns the cohort of a row of `topic_posts AS tp`. Posts since the last draw get `next`. */
export async function buildCohortExpression(db: Reader, topic: Topic, next = 0): Promise<Sql> {
  const cohorts = await db.all<{ cohort: number }>(sql`
    SELECT DISTINCT cohort FROM ${selectForTarget(sql`sample_posts`, topic)} ORDER BY cohort`);
  const cases = cohorts.map(({ cohort }) => sql`WHEN tp.post_id <= ${cohort} THEN ${cohort}`);
  return cases.length ? sql`(CASE ${joinSql(cases, ' ')} ELSE ${next} END)` : sql`${next}`;
}

/** Includes pending posts, because a blind label needs no score. */
async function selectSamplingFrame(tx: Transaction, topic: Topic): Promise<Sql> {
  const { last } = await tx.one<{ last: number }>(
    sql`SELECT coalesce(max(post_id), 0) AS last FROM topic_posts WHERE topic_id = ${topic.id}`,
  );
  return sql`(
    SELECT post_id, posted_at, ${await buildCohortExpression(tx, topic, last)} AS cohort,
           post_id IN (SELECT post_id FROM ${selectForTarget(sql`sample_posts`, topic)}) AS is_drawn
    FROM topic_posts AS tp WHERE topic_id = ${topic.id} AND status IN ('pending', 'scored'))`;
}

/** Appends the randomly drawn `postIds` to the sample in order. Returns how many were new. */
export async function addToSample(tx: Transaction, topic: Topic, postIds: number[]) {
  const frame = await selectSamplingFrame(tx, topic);
  const { size, last } = await tx.one<{ size: number; last: number }>(sql`
    SELECT count(*) AS size, coalesce(max(place), 0) AS last
    FROM ${selectForTarget(sql`sample_posts`, topic)}`);
  const rows = postIds.map((post_id, index) => ({ post_id, place: last + 1 + index }));
  const added = await tx.run(sql`
    INSERT INTO sample_posts
    SELECT ${topic.id}, post_id, ${topic.target}, place, cohort, posts
    FROM ${toSqlTable(rows, { post_id: 'BIGINT', place: 'INTEGER' })} JOIN ${frame} USING (post_id)
    JOIN (SELECT cohort, count(*) AS posts FROM ${frame} GROUP BY cohort) USING (cohort)
    WHERE NOT is_drawn`);
  if (size + added <= MAX_SAMPLE_SIZE) return added;
  throw new AppError({
    en: `A topic's sample holds at most ${MAX_SAMPLE_SIZE} posts, and this one has ${size} already.`,
    zh: `一个话题的样本最多 ${MAX_SAMPLE_SIZE} 条，现已有 ${size} 条。`,
  });
}

/** Draws `size` random posts, evenly over time. Undersampled cohorts are drawn from first. */
export async function drawSample(tx: Transaction, topic: Topic, size: number): Promise<number> {
  const frame = await selectSamplingFrame(tx, topic);
  const cohorts = await tx.all<{ cohort: number; posts: number; drawn: number }>(sql`
    SELECT cohort, count(*) AS posts, count_if(is_drawn) AS drawn FROM ${frame} GROUP BY cohort`);
  const draws = allocateDraws(size, cohorts);
  if (!draws.length) {
    throw new AppError({ en: 'There are no more posts to draw.', zh: '没有可以抽取的帖子了。' });
  }
  const drawnByCohort = new Map<number, { id: number }[]>();
  for (const [cohort, { length }] of Map.groupBy(draws, (draw) => draw.cohort)) {
    const pool = await tx.all<{ id: number }>(sql`
      SELECT post_id AS id FROM (
        FROM ${frame} WHERE cohort = ${cohort} AND NOT is_drawn ORDER BY random() LIMIT ${POOL_SIZE})
      ORDER BY posted_at, random()`);
    const indices = sampleLowDiscrepancyIndices(length, pool.length, Math.random);
    drawnByCohort.set(cohort, pickItems(pool, indices));
  }
  const postIds = draws.map(({ cohort }) => drawnByCohort.get(cohort)?.shift()?.id as number);
  return addToSample(tx, topic, postIds);
}

type PostRow = Omit<z.input<typeof blindPost>, 'parentText'> & {
  externalId: string;
  platform: string;
};

/** Returns up to `limit` of the sample's unlabelled posts, in draw order. */
export async function listUnlabelledSample(db: Reader, topic: Topic, limit: number) {
  const next = await db.all<{ id: number; parentId: number | null }>(sql`
    WITH unlabelled AS MATERIALIZED (
      SELECT post_id AS id, place
      FROM topic_posts JOIN ${selectForTarget(sql`sample_posts`, topic)} USING (topic_id, post_id)
      ANTI JOIN (FROM ${selectForTarget(sql`labels`, topic)} WHERE kind = 'sample') USING (post_id)
      ORDER BY place LIMIT ${limit})
    SELECT unlabelled.id, parent.id AS parentId
    FROM unlabelled JOIN posts USING (id) LEFT JOIN posts AS parent ON parent.key = posts.parent_key
    ORDER BY place`);
  // Literal ids let DuckDB skip reading all other texts.
  const ids = next.flatMap(({ id, parentId }) => [id, parentId ?? id]);
  const posts = await db.all<PostRow>(sql`
    SELECT id, text, posted_at AS postedAt, date_only AS dateOnly, external_id AS externalId, platform
    FROM posts WHERE ${isIn(sql`id`, ids)}`);
  const postsById = new Map<number | null, PostRow>(posts.map((post) => [post.id, post]));
  return next.flatMap(({ id, parentId }) => {
    const post = postsById.get(id);
    return post ? { ...post, parentText: postsById.get(parentId)?.text ?? null } : [];
  });
}
