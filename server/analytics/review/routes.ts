import { z } from 'zod';
import { filter } from '../../corpus/posts/filter.ts';
import { getTopic } from '../../corpus/topics/get-topics.ts';
import { target } from '../../corpus/topics/schema.ts';
import { defineTopicRoute } from '../../corpus/topics/topic-route.ts';
import { readBytes } from '../../ingestion/files/read-records.ts';
import type { App, Feature } from '../../platform/app.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { idParams } from '../../platform/http/schemas.ts';
import { createAdapterScheduler } from '../../scoring/adapters/scheduler.ts';
import { getAdapter } from '../../scoring/adapters/stored-adapters.ts';
import { trendQuery } from '../trends/schema.ts';
import { getCorrectedShares, getCorrectedTrend } from './corrected-shares.ts';
import { importLabels, readLabels } from './import-labels.ts';
import { copyLabelsFromTarget, getReview, setLabel, undoLabel } from './labels.ts';
import { drawSample, listUnlabelledSample } from './sample.ts';
import * as schema from './schema.ts';

const PREFETCH_POST_COUNT = 20;

export function createReviewFeature(app: App) {
  const { store } = app;
  const adapters = createAdapterScheduler(app);
  const routes = {
    'PUT /api/topics/:id/labels/:postId': defineRoute({
      role: 'analyst',
      summary: "Correct a post's stance, or label a post of the random sample",
      params: schema.labelParams,
      body: schema.labelInput,
      handle: ({ user, params, body }) => setLabel(app, user, params, body),
    }),
    'DELETE /api/topics/:id/labels/:postId': defineRoute({
      role: 'analyst',
      summary: 'Undo a label',
      params: schema.labelParams,
      query: z.object({ kind: schema.kind.default('correction') }),
      handle: ({ params, query }) => undoLabel(app, params, query.kind),
    }),
    'POST /api/topics/:id/labels/carry': defineRoute({
      role: 'analyst',
      summary: 'Carry over the labels that were given for another wording of the target',
      params: idParams,
      body: z.object({ target }),
      response: z.object({ labels: z.number() }),
      handle: ({ user, params, body }) => copyLabelsFromTarget(app, user, params.id, body.target),
    }),
    'POST /api/topics/:id/labels/import': defineRoute({
      role: 'analyst',
      summary: "Import labels from the file that is the request's body",
      upload: 'application/octet-stream',
      params: idParams,
      query: z.object({
        random: z
          .stringbool()
          .default(false)
          .describe('true: the posts are a random sample, labelled blind.'),
      }),
      response: schema.imported,
      async handle({ user, params, query, req }) {
        const rows = await readLabels(readBytes(req.iterator({ destroyOnReturn: false })));
        return importLabels(app, user, params.id, rows, query.random);
      },
    }),
    'GET /api/topics/:id/review': defineTopicRoute(app, {
      summary: "A topic's labels, the model's predictions on its sample, and its adapter",
      response: schema.review,
      handle: (topic) => getReview(store, topic),
    }),
    'POST /api/topics/:id/sample': defineRoute({
      role: 'analyst',
      summary: 'Draw posts at random, to be labelled blind',
      params: idParams,
      body: schema.drawInput,
      response: z.object({ drawn: z.number() }),
      handle: ({ params, body }) =>
        store.write(async (tx) => ({
          drawn: await drawSample(tx, await getTopic(tx, params.id), body.size),
        })),
    }),
    'GET /api/topics/:id/sample': defineTopicRoute(app, {
      summary: "The sample's next unlabelled posts, without the model's predictions",
      response: z.array(schema.blindPost),
      handle: (topic) => listUnlabelledSample(store, topic, PREFETCH_POST_COUNT),
    }),
    'GET /api/topics/:id/corrected/overall': defineTopicRoute(app, {
      summary: "A topic's shares, corrected for the model's errors on the sample",
      query: filter,
      response: schema.corrected,
      handle: (topic, query) => getCorrectedShares(store, topic, query),
    }),
    'GET /api/topics/:id/corrected': defineTopicRoute(app, {
      summary: "A topic's trend, corrected for the model's errors on the sample",
      query: trendQuery,
      response: schema.correctedTrend,
      handle: (topic, query) => getCorrectedTrend(store, topic, query),
    }),
    'POST /api/topics/:id/adapter': defineTopicRoute(app, {
      summary: "Train the topic's adapter now, and apply it if it helps",
      response: schema.adapter.nullable(),
      async handle(topic) {
        await adapters.update(topic, { now: true });
        return getAdapter(store, topic);
      },
    }),
  };
  return { routes, background: adapters.background } satisfies Feature;
}
