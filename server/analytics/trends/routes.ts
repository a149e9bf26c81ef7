import { resolveSearch, resolveSearchForAllDates } from '../../corpus/posts/filter.ts';
import { defineTopicRoute } from '../../corpus/topics/topic-route.ts';
import type { App, Feature } from '../../platform/app.ts';
import { forecast, getForecast } from './get-forecast.ts';
import { getTrend } from './get-trend.ts';
import { trend, trendQuery } from './schema.ts';

export function createTrendsFeature(app: App) {
  const { store } = app;
  const routes = {
    'GET /api/topics/:id/trend': defineTopicRoute(app, {
      summary: "A topic's stance counts and shares, bucket by bucket",
      query: trendQuery,
      response: trend,
      handle: async (topic, query) => getTrend(store, topic, await resolveSearch(store, query)),
    }),
    'GET /api/topics/:id/forecast': defineTopicRoute(app, {
      summary: 'The shares forecast for the two buckets after the start',
      query: trendQuery,
      response: forecast,
      handle: async (topic, query) =>
        getForecast(app, topic, await resolveSearchForAllDates(store, query)),
    }),
  };
  /** Preloads the local forecast model, so that the first request does not wait for it. */
  async function background(shutdownSignal: AbortSignal): Promise<void> {
    if (app.jobs.name !== 'local') return;
    await app.jobs.run('forecast', { history: [] }, shutdownSignal).catch(() => {});
  }
  return { routes, background } satisfies Feature;
}
