import { z } from 'zod';
import { resolveSearch } from '../../corpus/posts/filter.ts';
import { defineTopicRoute } from '../../corpus/topics/topic-route.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { trendQuery } from '../trends/schema.ts';
import {
  change,
  changeQuery,
  getChange,
  getSignificantChanges,
  trendWithChanges,
} from './changes.ts';
import { comparison, comparisonQuery, getComparison } from './get-comparison.ts';
import { getProfile, profile } from './get-profile.ts';
import { getHotAuthors, getHotPosts, hotAuthor, hotPost, hotQuery } from './hot-rankings.ts';
import { resolveScope } from './scope.ts';

export function createExploreRoutes(app: App) {
  const { store } = app;
  return {
    'GET /api/compare': defineRoute({
      role: 'analyst',
      summary: "The trends of several topics, of two periods, or of a topic's sources",
      query: comparisonQuery,
      response: comparison,
      handle: ({ query }) => getComparison(store, query),
    }),
    'GET /api/topics/:id/change': defineTopicRoute(app, {
      summary: "A period's shares against those of the period before",
      query: changeQuery,
      response: change,
      handle: (topic, query) => getChange(store, topic, query),
    }),
    'GET /api/topics/:id/moves': defineTopicRoute(app, {
      summary: "A topic's trend, with its statistically significant changes",
      query: trendQuery,
      response: trendWithChanges,
      handle: async (topic, query) =>
        getSignificantChanges(store, topic, await resolveSearch(store, query)),
    }),
    'GET /api/hot/posts': defineRoute({
      role: 'analyst',
      summary: 'The posts with the most engagement',
      query: hotQuery,
      response: z.array(hotPost),
      handle: async ({ query }) =>
        getHotPosts(store, await resolveScope(store, query), query.limit),
    }),
    'GET /api/hot/authors': defineRoute({
      role: 'analyst',
      summary: 'The authors whose posts have the most engagement',
      query: hotQuery,
      response: z.array(hotAuthor),
      handle: async ({ query }) =>
        getHotAuthors(store, await resolveScope(store, query), query.limit),
    }),
    'GET /api/authors/:author': defineRoute({
      role: 'analyst',
      summary: "An author's stances, activity and typical phrases. Each view is audited.",
      params: z.object({ author: z.string().max(40) }),
      response: profile,
      async handle({ user, params: { author } }) {
        const authorProfile = await getProfile(store, author);
        await writeAuditEntry(store, user, 'profile.view', { author });
        return authorProfile;
      },
    }),
  };
}
