import type { PerStance } from '../../../common/stances.ts';
import { createRange } from '../../../workers/algorithms/math/matrix.ts';
import { AUTHOR_GROUP_KEY } from '../../corpus/posts/expressions.ts';
import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import type { WeightingOptions } from './schema.ts';

/** Rows of `topic_posts` with a `bucket` index below 32,768. No bucket crosses an edge. */
export interface BucketedPosts {
  rows: Sql;
  edges: number[];
}

/** Grouping by author is faster in time partitions of about this many posts. */
const POSTS_PER_PARTITION = 250_000;

function aggregatePartition(db: Reader, rows: Sql, { countBy, distinct }: WeightingOptions) {
  const scored = sql`(
    SELECT *, ${AUTHOR_GROUP_KEY} AS author_key FROM ${rows} WHERE stance IS NOT NULL)`;
  const posts = distinct
    ? sql`(SELECT bucket, stance, author_key, engagement FROM ${scored} WHERE NOT has_copies
           UNION ALL
           SELECT bucket, stance, min(author_key), max(engagement) FROM ${scored} WHERE has_copies
           GROUP BY bucket, stance, words_hash)`
    : scored;
  const weight = countBy === 'engagement' ? sql`(1 + engagement)::DOUBLE` : sql`1`;
  // An author's weight of 1 is divided among their posts. Grouping by one integer is a third
  // faster than by two, so `bucket` replaces the low 15 bits of `author_key`.
  const weighted =
    countBy === 'authors'
      ? sql`SELECT bucket_author_key & 32767 AS bucket, 1 AS weight,
                   avg((stance = 1)::DOUBLE) AS favor, avg((stance = -1)::DOUBLE) AS against
            FROM (SELECT (author_key >> 15 << 15) | bucket::UBIGINT AS bucket_author_key, stance
                  FROM ${posts})
            GROUP BY bucket_author_key`
      : sql`SELECT bucket, ${weight} AS weight, (stance = 1)::INT AS favor,
                   (stance = -1)::INT AS against
            FROM ${posts}`;
  return db.all<PerStance & { bucket: number; squares: number }>(sql`
    SELECT bucket, sum(weight * favor) AS favor, sum(weight * against) AS against,
           greatest(0, sum(weight * (1 - favor - against))) AS neutral,
           sum(weight * weight) AS squares
    FROM (${weighted}) GROUP BY bucket`);
}

/** Returns each bucket's total weight by stance, and the sum of its squared weights. */
export async function aggregateWeightedStances(
  db: Reader,
  { rows, edges }: BucketedPosts,
  postCount: number,
  weighting: WeightingOptions,
) {
  const spanCount = edges.length - 1;
  const maxPartitions = weighting.countBy === 'authors' ? spanCount : 1;
  const partitionCount = Math.min(maxPartitions, Math.ceil(postCount / POSTS_PER_PARTITION));
  const getEdge = (index: number) => edges[Math.floor((index * spanCount) / partitionCount)] ?? 0;
  const weights = await Promise.all(
    createRange(partitionCount).map((index) => {
      const inPartition = sql`posted_at >= ${getEdge(index)} AND posted_at < ${getEdge(index + 1)}`;
      return aggregatePartition(db, sql`(FROM ${rows} WHERE ${inPartition})`, weighting);
    }),
  );
  return new Map(weights.flat().map((row) => [row.bucket, row]));
}
