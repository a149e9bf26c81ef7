import { MAX_SAMPLE_SIZE } from '../../../common/limits.ts';
import { getRisingPhrases, getSides, sidesQuery } from '../../analytics/phrases/compare-phrases.ts';
import type { Phrase } from '../../analytics/phrases/distinctive-phrases.ts';
import { getCorrectedTrend } from '../../analytics/review/corrected-shares.ts';
import { LABEL_COLUMNS } from '../../analytics/review/import-labels.ts';
import { listUnlabelledSample } from '../../analytics/review/sample.ts';
import { getTrend } from '../../analytics/trends/get-trend.ts';
import { trendQuery } from '../../analytics/trends/schema.ts';
import { selectForTarget } from '../../corpus/labels/scored-labels.ts';
import { buildTopicCondition, filter, resolveSearch } from '../../corpus/posts/filter.ts';
import { paging } from '../../corpus/posts/list-posts.ts';
import type { App } from '../../platform/app.ts';
import { sql } from '../../platform/database/sql.ts';
import { exportOptions } from '../../platform/tables/send-table.ts';
import {
  AGGREGATE_COLUMNS,
  addAggregateCells,
  addShareCells,
  PERIOD_COLUMNS,
  roundShare,
} from './aggregate-columns.ts';
import { createAudienceExportRoutes } from './audience-routes.ts';
import { createExploreExportRoutes } from './explore-routes.ts';
import { defineTopicExport } from './export-route.ts';
import { createPostsTable, streamPosts } from './posts-table.ts';

type LabelRow = Record<keyof typeof LABEL_COLUMNS | 'labelledAt' | 'labelledBy', unknown>;

const SHARE_COLUMNS = Object.fromEntries(
  Object.entries(AGGREGATE_COLUMNS).filter(([key]) => /Share|Low|High/.test(key)),
);

const PHRASE_COLUMNS = {
  phrase: { zh: '短语' },
  posts: { zh: '样本中的帖子数' },
  sampled: { zh: '样本量' },
  share: { zh: '占比' },
  otherShare: { zh: '对照组占比' },
  strength: { zh: '显著程度' },
};

const roundPhrase = (phrase: Phrase) => ({
  ...phrase,
  share: roundShare(phrase.share),
  otherShare: roundShare(phrase.otherShare),
  strength: roundShare(phrase.strength),
});

export function createExportRoutes(app: App) {
  const { store } = app;
  return {
    'GET /api/topics/:id/posts/export': defineTopicExport(app, {
      summary: "Download a topic's posts with their stances",
      query: filter.extend({ order: paging.shape.order, ...exportOptions.shape }),
      name: { en: 'posts', zh: '帖子' },
      async createTable(topic, query) {
        const condition = buildTopicCondition(topic, await resolveSearch(store, query));
        return createPostsTable(store, [topic], streamPosts(store, condition, query.order));
      },
    }),
    'GET /api/topics/:id/trend/export': defineTopicExport(app, {
      summary: "Download a topic's counts and shares, bucket by bucket",
      query: trendQuery.extend(exportOptions.shape),
      name: { en: 'trend', zh: '趋势' },
      createTable: async (topic, query) => ({
        columns: { ...PERIOD_COLUMNS, ...AGGREGATE_COLUMNS, unfinished: { zh: '未结束' } },
        rows: (await getTrend(store, topic, query)).buckets.map(addAggregateCells),
      }),
    }),
    ...createExploreExportRoutes(app),
    'GET /api/topics/:id/sides/export': defineTopicExport(app, {
      summary: "Download each side's distinctive phrases",
      query: sidesQuery.extend(exportOptions.shape),
      name: { en: 'phrases', zh: '各方短语' },
      async createTable(topic, query) {
        const sides = await getSides(store, topic, await resolveSearch(store, query));
        const rows = sides.flatMap(({ stance, phrases, sampled }) =>
          phrases.map((phrase) => ({ ...roundPhrase(phrase), stance, sampled })),
        );
        return { columns: { stance: { zh: '立场', kind: 'stance' }, ...PHRASE_COLUMNS }, rows };
      },
    }),
    'GET /api/topics/:id/rising/export': defineTopicExport(app, {
      summary: 'Download the rising phrases',
      query: filter.extend(exportOptions.shape),
      name: { en: 'rising phrases', zh: '上升短语' },
      async createTable(topic, query) {
        const { phrases = [], now } = (await getRisingPhrases(store, topic, query)) ?? {};
        const rows = phrases.map((phrase) => ({ ...roundPhrase(phrase), sampled: now?.sampled }));
        return { columns: PHRASE_COLUMNS, rows };
      },
    }),
    'GET /api/topics/:id/labels/export': defineTopicExport(app, {
      summary: "Download a topic's labels",
      query: exportOptions,
      name: { en: 'labels', zh: '标注' },
      createTable: async (topic) => ({
        columns: {
          ...LABEL_COLUMNS,
          labelledAt: { zh: '标注时间', kind: 'time' },
          labelledBy: { zh: '标注人' },
        },
        rows: store.stream<LabelRow>(sql`
        SELECT external_id AS id, platform, text, label.kind, target,
               ['against', 'neutral', 'favor'][stance + 2] AS stance,
               labelled_at AS labelledAt, labelled_by AS labelledBy
        FROM ${selectForTarget(sql`labels`, topic)} AS label JOIN posts ON posts.id = post_id
        ORDER BY labelled_at, post_id`),
      }),
    }),
    'GET /api/topics/:id/sample/export': defineTopicExport(app, {
      summary: "Download the sample's unlabelled posts, to label them elsewhere",
      query: exportOptions,
      name: { en: 'sample', zh: '样本' },
      async createTable(topic) {
        const posts = await listUnlabelledSample(store, topic, MAX_SAMPLE_SIZE);
        const emptyLabel = { stance: null, kind: 'sample', target: topic.target };
        const rows = posts.map((post) => ({ ...post, ...emptyLabel, id: post.externalId }));
        return { columns: LABEL_COLUMNS, rows };
      },
    }),
    'GET /api/topics/:id/corrected/export': defineTopicExport(app, {
      summary: 'Download the corrected trend',
      query: trendQuery.extend(exportOptions.shape),
      name: { en: 'corrected shares', zh: '校正占比' },
      createTable: async (topic, query) => ({
        columns: { ...PERIOD_COLUMNS, ...SHARE_COLUMNS, unsampled: { zh: '未抽样比例' } },
        rows: (await getCorrectedTrend(store, topic, query)).buckets.map((bucket) => ({
          ...addShareCells(bucket),
          unsampled: roundShare(bucket.unsampled),
        })),
      }),
    }),
    ...createAudienceExportRoutes(app),
  };
}
