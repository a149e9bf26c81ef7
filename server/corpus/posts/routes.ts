import { z } from 'zod';
import type { App } from '../../platform/app.ts';
import { defineTopicRoute } from '../topics/topic-route.ts';
import { buildTopicCondition, filter, resolveSearch } from './filter.ts';
import { countPosts, listPosts, paging, post } from './list-posts.ts';

export const createPostRoutes = (app: App) => ({
  'GET /api/topics/:id/posts': defineTopicRoute(app, {
    summary: "A page of a topic's posts, with their stances",

    query: filter.extend(paging.shape),
    response: z.object({ total: z.number(), posts: z.array(post) }),
    async handle(topic, query) {
      const condition = buildTopicCondition(topic, await resolveSearch(app.store, query));
      const [total, posts] = await Promise.all([
        countPosts(app.store, condition),
        listPosts(app.store, condition, query),
      ]);
      return { total, posts };
    },
  }),
});
