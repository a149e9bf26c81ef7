import { STANCE_SCORE, sumStanceCounts } from '../../../common/stances.ts';
import {
  computeBucketEdges,
  MAX_BUCKETS,
  parseGranularity,
} from '../../analytics/trends/buckets.ts';
import { computeShareIntervals, countStances } from '../../analytics/trends/count-stances.ts';
import { buildTrendCondition } from '../../analytics/trends/get-trend.ts';
import { getTimeExtent } from '../../analytics/trends/time-extent.ts';
import { buildTopicCondition } from '../../corpus/posts/filter.ts';
import { createIdSet } from '../../corpus/posts/id-set.ts';
import { type ListedPost, POST_COLUMNS } from '../../corpus/posts/list-posts.ts';
import { getTopic } from '../../corpus/topics/get-topics.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { computeDigest } from '../../ingestion/sources/readers/reader.ts';
import { type Sql, sql, toSqlTable } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { maskMentions } from '../../platform/tables/mask-mentions.ts';
import type { SinkSettings } from './schema.ts';
import type { Sink } from './stored-sinks.ts';

export interface DocumentKey {
  _id: string;
  /** Changes whenever the document does. */
  digest: string;
  /** Ascending in the order in which documents are cheapest to load. */
  sortKey: number;
}

/** The expected content of a sink's collection. */
interface DocumentSource {
  /** Selects a `DocumentKey` for each document. */
  expectedKeys: Sql;
  /** Loads the current documents for `keys`, each with its digest. */
  load(keys: DocumentKey[]): Promise<(Omit<DocumentKey, 'sortKey'> & Record<string, unknown>)[]>;
}

/** Derived from the post's identity, so that it is stable across deletion and re-import. */
const DOCUMENT_ID = sql`concat(tp.topic_id, ':', lower(hex(coalesce(fingerprint, posts.key))))`;

/**
 * A topic's scored posts. A sent post that awaits rescoring is retained without a stance, so that
 * rescoring neither empties the collection nor mixes the results of two models.
 */
function createPostDocumentSource(db: Reader, topic: Topic, sink: Sink): DocumentSource {
  const { id, settings } = sink;
  const mask = (text: string) => (settings.maskMentions ? maskMentions(text) : text);
  const selectDocuments = (condition: Sql) => sql`
    SELECT *, hash(document)::VARCHAR AS digest FROM (
      SELECT ${DOCUMENT_ID} AS _id, ${topic.name} AS topic, ${topic.target} AS target,
             ${POST_COLUMNS}
      FROM topic_posts AS tp JOIN posts ON posts.id = tp.post_id
      WHERE ${buildTopicCondition(topic, settings)} AND ${condition}) AS document`;
  return {
    expectedKeys: sql`
      SELECT _id, digest, id AS sortKey FROM (${selectDocuments(sql`true`)})
      WHERE stance IS NOT NULL OR _id IN (SELECT document FROM sent_documents WHERE sink_id = ${id})`,
    async load(keys) {
      const isRequested = createIdSet(keys.map(({ sortKey }) => sortKey));
      const posts = await db.all<ListedPost & Omit<DocumentKey, 'sortKey'>>(
        selectDocuments(sql`${isRequested(sql`posts.id`)} AND ${isRequested(sql`tp.post_id`)}`),
      );
      return posts.map(({ externalId, ...post }) => ({
        type: 'post',
        ...post,
        id: externalId,
        text: mask(post.text),
        url: post.url && mask(post.url),
        score: post.stance && STANCE_SCORE[post.stance],
        postedAt: new Date(post.postedAt),
        collectedAt: new Date(post.collectedAt),
      }));
    },
  };
}

/** Yields all non-empty buckets, querying MAX_BUCKETS at a time. */
async function* streamBuckets(db: Reader, topic: Topic, settings: SinkSettings) {
  const bucketInterval = parseGranularity(settings.every);
  const posts = buildTrendCondition(topic, settings, bucketInterval);
  for (let extent = await getTimeExtent(db, posts); extent;) {
    const to = Math.min(extent.last + 1, extent.first + MAX_BUCKETS * bucketInterval.ms);
    const edges = computeBucketEdges(extent.first, to, bucketInterval, topic.timeZone);
    for (const [index, aggregate] of (await countStances(db, posts, edges)).entries()) {
      if (!(sumStanceCounts(aggregate.counts) + aggregate.pending + aggregate.unjudged)) continue;
      const [t, end] = [new Date(edges[index] as number), new Date(edges[index + 1] as number)];
      yield { t, end, ...aggregate, interval: computeShareIntervals(aggregate) };
    }
    const nextStart = edges.at(-1) as number;
    extent = await getTimeExtent(db, sql`${posts} AND tp.posted_at >= ${nextStart}`);
  }
}

/** One document for each bucket of a topic's trend. */
async function createTrendDocumentSource(db: Reader, topic: Topic, { settings }: Sink) {
  const { id: topicId, name, target, timeZone } = topic;
  const { every } = settings;
  const documents: Awaited<ReturnType<DocumentSource['load']>> = [];
  for await (const bucket of streamBuckets(db, topic, settings)) {
    const fields = { type: 'bucket', topicId, topic: name, target, every, timeZone, ...bucket };
    const _id = `${topicId}:${every}:${bucket.t.toISOString()}`;
    documents.push({ _id, digest: computeDigest(JSON.stringify(fields)), ...fields });
  }
  const rows = documents.map(({ _id, digest }, sortKey) => ({ _id, digest, sortKey }));
  return {
    expectedKeys: toSqlTable(rows, { _id: 'VARCHAR', digest: 'VARCHAR', sortKey: 'INTEGER' }),
    load: async (keys) => keys.flatMap(({ sortKey }) => documents[sortKey] ?? []),
  } satisfies DocumentSource;
}

export async function createDocumentSource(db: Reader, sink: Sink): Promise<DocumentSource> {
  const topic = await getTopic(db, sink.topicId);
  if (sink.settings.content === 'posts') return createPostDocumentSource(db, topic, sink);
  return createTrendDocumentSource(db, topic, sink);
}
