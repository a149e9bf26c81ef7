import { z } from 'zod';
import { needsRescoring } from '../corpus/operations/scores.ts';
import { STATUSES } from '../corpus/posts/filter.ts';
import { countPosts } from '../corpus/posts/list-posts.ts';
import { listTopics } from '../corpus/topics/get-topics.ts';
import { joinSql, sql, toRawSql } from '../platform/database/sql.ts';
import type { Reader } from '../platform/database/transaction.ts';

const WINDOW_MS = 20_000;

export const topicProgress = z.object({
  topicId: z.number(),
  pending: z.number(),
  scored: z.number(),
  empty: z.number(),
  unreadable: z.number(),
  failed: z.number(),
  /** Posts that still show an earlier model's score. */
  rescoring: z.number(),
  /** Posts a second, over the last `WINDOW_MS`. */
  rate: z.number(),
  secondsLeft: z.number().nullable(),
});
type Counts = Omit<z.input<typeof topicProgress>, 'rescoring' | 'rate' | 'secondsLeft'>;

export function countByStatus(db: Reader): Promise<Counts[]> {
  const sums = STATUSES.map(
    (status) => sql`coalesce(sum(n) FILTER (status = ${status}), 0) AS ${toRawSql(status)}`,
  );
  return db.all(sql`
    WITH counts AS (SELECT topic_id, status, count(*) AS n FROM topic_posts GROUP BY ALL)
    SELECT id AS topicId, ${joinSql(sums)}
    FROM topics LEFT JOIN counts ON topic_id = id GROUP BY id ORDER BY id`);
}

/** By topic id, the number of posts that `modelId` has yet to rescore. */
export async function countOutdatedScores(
  db: Reader,
  modelId: string,
): Promise<Map<number, number>> {
  const counts = new Map<number, number>();
  for (const { id } of await listTopics(db, sql`model <> ${modelId}`)) {
    counts.set(id, await countPosts(db, sql`topic_id = ${id} AND ${needsRescoring(modelId)}`));
  }
  return counts;
}

/** Each topic's recent scoring rate. */
export function createRateMeter() {
  let writes: { time: number; countByTopic: Map<number, number> }[] = [];
  const getRecentWrites = () => writes.filter(({ time }) => Date.now() - time < WINDOW_MS);
  return {
    record(countByTopic: Map<number, number>): void {
      writes = [...getRecentWrites(), { time: Date.now(), countByTopic }];
    },
    addRate(counts: Counts & { rescoring: number }): z.input<typeof topicProgress> {
      // The first write only starts the clock: its posts were scored before it.
      const [first, ...later] = getRecentWrites().filter(({ countByTopic }) =>
        countByTopic.has(counts.topicId),
      );
      const postCount = later.reduce(
        (sum, { countByTopic }) => sum + (countByTopic.get(counts.topicId) ?? 0),
        0,
      );
      const backlog = counts.pending + counts.rescoring;
      const rate =
        first && postCount && backlog ? (1000 * postCount) / (Date.now() - first.time) : 0;
      return { ...counts, rate, secondsLeft: rate ? Math.ceil(backlog / rate) : null };
    },
  };
}
