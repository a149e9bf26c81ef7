import { comparisonQuery, getComparison } from '../../analytics/explore/get-comparison.ts';
import { getHotAuthors, getHotPosts, hotQuery } from '../../analytics/explore/hot-rankings.ts';
import { resolveScope } from '../../analytics/explore/scope.ts';
import type { App } from '../../platform/app.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { exportOptions, sendTable } from '../../platform/tables/send-table.ts';
import { AGGREGATE_COLUMNS, addAggregateCells, PERIOD_COLUMNS } from './aggregate-columns.ts';
import { createPostsTable, getCommonTimeZone } from './posts-table.ts';

export function createExploreExportRoutes(app: App) {
  const { store } = app;
  return {
    'GET /api/compare/export': defineRoute({
      role: 'analyst',
      summary: "Download a comparison: each series' total, then its buckets",
      query: comparisonQuery.extend(exportOptions.shape),
      async handle(context) {
        const { every, series } = await getComparison(store, context.query);
        await sendTable(app, context, {
          name: { en: 'comparison', zh: '对比' },
          columns: {
            series: { zh: '对比项' },
            every: { zh: '粒度' },
            ...PERIOD_COLUMNS,
            ...AGGREGATE_COLUMNS,
          },
          rows: series.flatMap(({ name, total, buckets }) => [
            { series: name, every: 'total', ...addAggregateCells(total) },
            ...buckets.map((bucket) => ({ series: name, every, ...addAggregateCells(bucket) })),
          ]),
          timeZone: getCommonTimeZone(series),
        });
      },
    }),
    'GET /api/hot/posts/export': defineRoute({
      role: 'analyst',
      summary: 'Download the hot posts',
      query: hotQuery.extend(exportOptions.shape),
      async handle(context) {
        const scope = await resolveScope(store, context.query);
        const posts = await getHotPosts(store, scope, context.query.limit);
        await sendTable(app, context, {
          name: { en: 'hot posts', zh: '热帖' },
          ...(await createPostsTable(store, scope.topics, [posts])),
        });
      },
    }),
    'GET /api/hot/authors/export': defineRoute({
      role: 'analyst',
      summary: 'Download the hot authors, a row for each of their topics',
      query: hotQuery.extend(exportOptions.shape),
      async handle(context) {
        const scope = await resolveScope(store, context.query);
        const authors = await getHotAuthors(store, scope, context.query.limit);
        const { favor, neutral, against } = AGGREGATE_COLUMNS;
        await sendTable(app, context, {
          name: { en: 'hot authors', zh: '热门用户' },
          columns: {
            rank: { zh: '排名' },
            author: { zh: '作者' },
            authorName: { zh: '作者昵称' },
            posts: { zh: '帖子数' },
            engagement: { zh: '互动分' },
            topic: { zh: '话题' },
            stance: { zh: '立场', kind: 'stance' },
            ...{ favor, neutral, against },
          },
          rows: authors.flatMap(({ topics, ...author }, index) =>
            topics.map(({ topicId, tag, counts }) => ({
              rank: index + 1,
              ...author,
              topic: scope.topics.find(({ id }) => id === topicId)?.name,
              stance: tag,
              ...counts,
            })),
          ),
        });
      },
    }),
  };
}
