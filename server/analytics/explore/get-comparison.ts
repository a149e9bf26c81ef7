import { z } from 'zod';
import {
  dateOrTime,
  filter,
  resolveSearch,
  resolveSearchForAllDates,
} from '../../corpus/posts/filter.ts';
import { getTopic, getTopicSources, type TopicSource } from '../../corpus/topics/get-topics.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { joinSql, type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { createListSchema, createLocalizedIssue, id } from '../../platform/http/schemas.ts';
import { computeBucketEdges } from '../trends/buckets.ts';
import {
  aggregateBucketedPosts,
  applyWeighting,
  type StanceAggregate,
  selectBucketedPosts,
  sumAggregates,
  toPeriodAggregate,
} from '../trends/count-stances.ts';
import { buildTrendCondition, resolveTrendRange, type TrendRange } from '../trends/get-trend.ts';
import { resolvePeriod } from '../trends/period.ts';
import {
  granularity,
  periodAggregate,
  type TrendQuery,
  weightingOptions,
} from '../trends/schema.ts';
import { computeShift, shift } from './changes.ts';

const MAX_SERIES = 6;

const by = z.enum(['topics', 'periods', 'sources']);

export const comparisonQuery = filter.extend({
  ...weightingOptions.shape,
  every: granularity.optional(),
  topics: createListSchema(id).refine(
    (ids) => ids.length > 0 && ids.length <= MAX_SERIES,
    createLocalizedIssue({
      en: `Choose 1 to ${MAX_SERIES} topics.`,
      zh: `请选择 1 到 ${MAX_SERIES} 个话题。`,
    }),
  ),
  by: by.default('topics').describe('Periods and sources are those of the first topic.'),
  otherFrom: dateOrTime.optional().describe('By default, the other period is the one just before.'),
  otherTo: dateOrTime.optional(),
});
type Query = z.output<typeof comparisonQuery>;

export const comparison = z.object({
  by,
  every: z.string(),
  /** Series that have no post in their range are omitted. */
  series: z.array(
    z.object({
      name: z.string(),
      topicId: z.number(),
      sourceId: z.number().optional(),
      timeZone: z.string(),
      total: periodAggregate,
      /** The change from the first series to this one. */
      shift,
      buckets: z.array(periodAggregate),
    }),
  ),
});

interface Subject {
  topic: Topic;
  query: TrendQuery;
  /** Each source has its own series. One scan of the posts computes all of them. */
  sources?: TopicSource[];
}

async function listSubjects(db: Reader, query: Query): Promise<Subject[]> {
  const topics = await Promise.all([...new Set(query.topics)].map((id) => getTopic(db, id)));
  if (query.by === 'topics') return topics.map((topic) => ({ topic, query }));
  const topic = topics[0] as Topic;
  if (query.by === 'sources') return [{ topic, query }];
  const period = await resolvePeriod(db, topic, query);
  if (!period) return [];
  const toIso = (time: number) => new Date(time).toISOString();
  const current = { from: toIso(period.from), to: toIso(period.to) };
  const other =
    query.otherFrom || query.otherTo
      ? { from: query.otherFrom, to: query.otherTo }
      : { from: toIso(period.before), to: current.from };
  return [other, current].map((range) => ({ topic, query: { ...query, ...range } }));
}

/** Adds the range and, if `bySource`, the largest sources. Returns [] if no post matches. */
async function resolveSubject(db: Reader, { topic, query }: Subject, bySource: boolean) {
  const [range, topicSources] = await Promise.all([
    resolveTrendRange(db, topic, query),
    bySource && getTopicSources(db, topic.id),
  ]);
  if (!range) return [];
  if (!topicSources) return [{ topic, query, range }];
  const sources = topicSources
    .filter(({ sourceId }) => query.sources?.includes(sourceId) ?? true)
    .slice(0, MAX_SERIES);
  const ids = sources.map(({ sourceId }) => sourceId);
  return ids.length ? [{ topic, query: { ...query, sources: ids }, range, sources }] : [];
}

/** With `sources`, the bucket indices of each source follow those of the previous source. */
function selectSeriesBuckets(condition: Sql, edges: number[], sources?: TopicSource[]) {
  const posts = selectBucketedPosts(condition, edges);
  if (!sources) return { rows: posts, edges };
  const offsets = sources.map(
    ({ sourceId }, index) => sql`WHEN ${sourceId} THEN ${index * (edges.length - 1)}`,
  );
  const offset = sql`CASE source_id ${joinSql(offsets, ' ')} END`;
  return { rows: sql`(SELECT * REPLACE (bucket + ${offset} AS bucket) FROM ${posts})`, edges };
}

async function getSeries(db: Reader, subject: Subject, range: TrendRange) {
  const { topic, query, sources } = subject;
  const { from, to, interval } = range;
  const { id: topicId, timeZone } = topic;
  const series: { name: string; sourceId?: number }[] = sources ?? [topic];
  const condition = sql`${buildTrendCondition(topic, query, interval)} AND tp.posted_at >= ${from}`;
  const edges = computeBucketEdges(from, to, interval, timeZone);
  const bucketCount = edges.length - 1;
  const view = selectSeriesBuckets(condition, edges, sources);
  const aggregates = await aggregateBucketedPosts(db, view, series.length * bucketCount, query);
  const getBuckets = (index: number) =>
    aggregates.slice(index * bucketCount, (index + 1) * bucketCount);
  const sums = series.map((_, index) => sumAggregates(getBuckets(index)));
  const totalView = selectSeriesBuckets(condition, [from, to], sources);
  const totals = await applyWeighting(db, totalView, sums, query);
  return series.map(({ name, sourceId }, index) => {
    const total = toPeriodAggregate(totals[index] as StanceAggregate, [from, to]);
    const buckets = getBuckets(index).map((bucket, bucketIndex) =>
      toPeriodAggregate(bucket, edges, bucketIndex),
    );
    return { name, topicId, sourceId, timeZone, total, buckets };
  });
}

/** Compares topics, two periods or a topic's sources, at the coarsest of their granularities. */
export async function getComparison(db: Reader, input: Query): Promise<z.input<typeof comparison>> {
  const { by } = input;
  const query = await (by === 'periods' ? resolveSearchForAllDates : resolveSearch)(db, input);
  const resolved = await Promise.all(
    (await listSubjects(db, query)).map((subject) => resolveSubject(db, subject, by === 'sources')),
  );
  const subjects = resolved.flat();
  const [coarsest] = subjects
    .map(({ range }) => range)
    .sort((a, b) => b.interval.ms - a.interval.ms);
  if (!coarsest) return { by, every: query.every ?? '1d', series: [] };
  const { interval, granularity } = coarsest;
  const allSeries = await Promise.all(
    subjects.map((subject) => getSeries(db, subject, { ...subject.range, interval })),
  );
  const series = allSeries
    .flat()
    .filter(({ total }) => total.shares || total.pending || total.unjudged)
    .map((current, index, [first]) => ({
      ...current,
      shift: index && first ? computeShift(first.total, current.total) : null,
    }));
  return { by, every: granularity, series };
}
