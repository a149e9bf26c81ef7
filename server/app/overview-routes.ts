/** The overview combines analytics with alerts, which are in a higher layer. */
import { z } from 'zod';
import { getOverview, overviewQuery, topicSummary } from '../analytics/explore/get-overview.ts';
import { getOpenAlertsByTopic } from '../delivery/alerts/alert-history.ts';
import {
  AGGREGATE_COLUMNS,
  addAggregateCells,
  PERIOD_COLUMNS,
  roundShare,
} from '../delivery/exports/aggregate-columns.ts';
import { getCommonTimeZone } from '../delivery/exports/posts-table.ts';
import type { App } from '../platform/app.ts';
import { defineRoute } from '../platform/http/route.ts';
import { exportOptions, sendTable } from '../platform/tables/send-table.ts';

export function createOverviewRoutes(app: App) {
  const { store } = app;
  async function getOverviewWithAlerts(query: z.output<typeof overviewQuery>) {
    const [topics, alerts] = await Promise.all([
      getOverview(store, query),
      getOpenAlertsByTopic(store),
    ]);
    return topics.map((topic) => ({
      ...topic,
      openAlerts: alerts.get(topic.topicId)?.length ?? 0,
    }));
  }
  return {
    'GET /api/overview': defineRoute({
      role: 'analyst',
      summary: "Each topic's latest shares, their change, its volume and its open alerts",
      query: overviewQuery,
      response: z.array(topicSummary),
      handle: ({ query }) => getOverviewWithAlerts(query),
    }),
    'GET /api/overview/export': defineRoute({
      role: 'analyst',
      summary: 'Download the overview',
      query: overviewQuery.extend(exportOptions.shape),
      async handle(context) {
        const topics = await getOverviewWithAlerts(context.query);
        await sendTable(app, context, {
          name: { en: 'overview', zh: '总览' },
          columns: {
            topic: { zh: '话题' },
            ...PERIOD_COLUMNS,
            ...AGGREGATE_COLUMNS,
            favorChange: { zh: '支持占比变化' },
            neutralChange: { zh: '中立占比变化' },
            againstChange: { zh: '反对占比变化' },
            allPosts: { zh: '帖子总数' },
            openAlerts: { zh: '未处理预警' },
          },
          rows: topics.map(({ name, posts, openAlerts, latest }) => ({
            ...(latest && addAggregateCells(latest.now)),
            topic: name,
            favorChange: roundShare(latest?.shift?.by.favor),
            neutralChange: roundShare(latest?.shift?.by.neutral),
            againstChange: roundShare(latest?.shift?.by.against),
            allPosts: posts,
            openAlerts,
          })),
          timeZone: getCommonTimeZone(topics),
        });
      },
    }),
  };
}
