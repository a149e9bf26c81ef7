import { z } from 'zod';
import { filter, resolveSearch } from '../../corpus/posts/filter.ts';
import { defineTopicRoute } from '../../corpus/topics/topic-route.ts';
import type { App } from '../../platform/app.ts';
import { getRisingPhrases, getSides, rising, side, sidesQuery } from './compare-phrases.ts';

export const createPhraseRoutes = (app: App) => ({
  'GET /api/topics/:id/sides': defineTopicRoute(app, {
    summary: "Each side's distinctive phrases and representative posts, from a sample",
    query: sidesQuery,
    response: z.array(side),
    handle: async (topic, query) =>
      getSides(app.store, topic, await resolveSearch(app.store, query)),
  }),
  'GET /api/topics/:id/rising': defineTopicRoute(app, {
    summary: 'The phrases that rose from the period before, from a sample',
    query: filter,
    response: rising,
    handle: (topic, query) => getRisingPhrases(app.store, topic, query),
  }),
});
