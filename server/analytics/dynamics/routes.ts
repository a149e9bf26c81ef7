import { resolveSearch } from '../../corpus/posts/filter.ts';
import { defineTopicRoute } from '../../corpus/topics/topic-route.ts';
import type { App } from '../../platform/app.ts';
import { getDynamics, runEpsilonSweep } from './get-dynamics.ts';
import { dynamics, dynamicsQuery, epsilonSweep, populationQuery } from './schema.ts';

export const createDynamicsRoutes = (app: App) => ({
  'GET /api/topics/:id/dynamics': defineTopicRoute(app, {
    summary: "Simulate the convergence of a topic's opinions under the confidence bound epsilon",
    query: dynamicsQuery,
    response: dynamics,
    handle: async (topic, query) =>
      getDynamics(app.store, topic, await resolveSearch(app.store, query)),
  }),
  'GET /api/topics/:id/dynamics/strip': defineTopicRoute(app, {
    summary: 'The simulated outcome at each epsilon from 0.05 to 1',
    query: populationQuery,
    response: epsilonSweep,
    handle: async (topic, query) =>
      runEpsilonSweep(app.store, topic, await resolveSearch(app.store, query)),
  }),
});
