import { z } from 'zod';
import { toZonedDateTime } from '../../../common/time.ts';
import { createRange } from '../../../workers/algorithms/math/matrix.ts';
import { listTopics } from '../../corpus/topics/get-topics.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { instant, perStance } from '../../platform/http/schemas.ts';
import { countStances, sumAggregates, toPeriodAggregate } from '../trends/count-stances.ts';
import { periodAggregate } from '../trends/schema.ts';
import { computeShift, shift } from './changes.ts';

export const overviewQuery = z.object({ period: z.enum(['1d', '7d', '30d']).default('7d') });

export const topicSummary = z.object({
  topicId: z.number(),
  name: z.string(),
  timeZone: z.string(),
  posts: z.number(),
  openAlerts: z.number(),
  /** The period that ends with the topic's newest post. Null for a topic without posts. */
  latest: z
    .object({
      newestAt: instant,
      before: periodAggregate,
      now: periodAggregate,
      shift,
      /** The buckets of both periods. */
      sparkline: z.array(z.object({ t: instant, counts: perStance })),
    })
    .nullable(),
});

interface TopicVolume {
  id: number;
  posts: number;
  newestAt: number;
  hasTimes: boolean;
}

async function getLatestPeriods(db: Reader, topic: Topic, volume: TopicVolume, days: number) {
  const [unit, length] =
    days === 1 && volume.hasTimes ? (['hours', 24] as const) : (['days', days] as const);
  const newest = toZonedDateTime(volume.newestAt, topic.timeZone);
  const last = newest.round({ smallestUnit: unit, roundingMode: 'floor' });
  const edges = createRange(2 * length + 1).map(
    (index) => last.add({ [unit]: index + 1 - 2 * length }).epochMilliseconds,
  );
  const aggregates = await countStances(db, sql`tp.topic_id = ${topic.id}`, edges);
  const aggregatePeriod = (index: number) => {
    const total = sumAggregates(aggregates.slice(index, index + length));
    return toPeriodAggregate(total, [edges[index], edges[index + length]] as number[]);
  };
  const [before, now] = [aggregatePeriod(0), aggregatePeriod(length)];
  return {
    newestAt: volume.newestAt,
    before,
    now,
    shift: computeShift(before, now),
    sparkline: aggregates.map(({ counts }, index) => ({ t: edges[index] as number, counts })),
  };
}

/** Returns the latest shares and post count of each topic that is not archived. */
export async function getOverview(db: Reader, { period }: z.output<typeof overviewQuery>) {
  const [topics, volumes] = await Promise.all([
    listTopics(db, sql`state <> 'archived'`),
    db.all<TopicVolume>(sql`
      SELECT topic_id AS id, count(*) AS posts, max(posted_at) AS newestAt,
             NOT bool_and(date_only) AS hasTimes
      FROM topic_posts GROUP BY topic_id`),
  ]);
  const summaries = topics.map(async (topic) => {
    const { id: topicId, name, timeZone } = topic;
    const volume = volumes.find(({ id }) => id === topicId);
    const latest = volume
      ? await getLatestPeriods(db, topic, volume, Number.parseInt(period, 10))
      : null;
    return { topicId, name, timeZone, posts: volume?.posts ?? 0, latest };
  });
  return Promise.all(summaries);
}
