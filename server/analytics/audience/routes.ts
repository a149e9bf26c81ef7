import { z } from 'zod';
import { getSource } from '../../corpus/sources/sources.ts';
import { defineTopicRoute } from '../../corpus/topics/topic-route.ts';
import { fileName } from '../../ingestion/imports/schema.ts';
import type { App, Feature } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { id } from '../../platform/http/schemas.ts';
import { getAudience } from './get-audience.ts';
import { getEstimates } from './get-estimates.ts';
import { deleteModels, listModels } from './models.ts';
import { readAuthors } from './read-authors.ts';
import { audience, audienceQuery, estimates, estimatesQuery, training } from './schema.ts';
import { listDeclaringAuthors, listDeclaringSources } from './stored-authors.ts';
import { createAudienceTrainer } from './trainer.ts';

export function createAudienceFeature(app: App) {
  const { store } = app;
  const trainer = createAudienceTrainer(app);
  const routes = {
    'GET /api/topics/:id/audience': defineTopicRoute(app, {
      summary: "Each side's authors by region, platform, verification, followers and activity",
      query: audienceQuery,
      response: audience,
      handle: (topic, query) => getAudience(store, topic, query),
    }),
    'GET /api/topics/:id/audience/estimates': defineTopicRoute(app, {
      summary: 'Estimated gender and age of the sides with 50 authors or more, rounded to 5 points',
      query: estimatesQuery,
      response: estimates,
      handle: (topic, { month }) => getEstimates(app, topic, month),
    }),
    'GET /api/audience/training': defineRoute({
      role: 'admin',
      summary: "The training's progress, and the accuracy of the audience model",
      response: training,
      handle: async () => ({
        ...trainer.getStatus(),
        models: await listModels(store),
        sources: await listDeclaringSources(store),
      }),
    }),
    'POST /api/audience/training/file': defineRoute({
      role: 'admin',
      summary: "Start to train on the file of labelled authors that is the request's body",
      upload: 'application/octet-stream',
      query: z.object({ name: fileName.default('upload') }),
      async handle({ user, query, req }) {
        const authors = await readAuthors(req.iterator({ destroyOnReturn: false }));
        await trainer.start(user, query.name, authors);
      },
    }),
    'POST /api/audience/training/source': defineRoute({
      role: 'admin',
      summary: "Start to train on the gender that a source's authors declared",
      body: z.object({ sourceId: id }),
      async handle({ user, body }) {
        const source = await getSource(store, body.sourceId);
        await trainer.start(user, source.name, await listDeclaringAuthors(store, source.id));
      },
    }),
    'DELETE /api/audience/training': defineRoute({
      role: 'admin',
      summary: 'Stop the running training',
      handle: () => trainer.cancel(),
    }),
    'DELETE /api/audience/model': defineRoute({
      role: 'admin',
      summary: 'Delete the audience model and all its estimates',
      handle: ({ user }) =>
        store.write(async (tx) => {
          await deleteModels(tx);
          await writeAuditEntry(tx, user, 'audience.delete');
        }),
    }),
  };
  return { routes, background: trainer.background } satisfies Feature;
}
