import { z } from 'zod';
import type { App, Feature } from '../../platform/app.ts';
import { createSupervisor } from '../../platform/connections/supervisor.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { idParams, message } from '../../platform/http/schemas.ts';
import { importCounts } from '../imports/schema.ts';
import { pollSource, testSource } from './read-source.ts';
import * as schema from './schema.ts';
import { receivePosts } from './source-writer.ts';
import {
  applySourceAction,
  createLiveSource,
  getLiveSource,
  type LiveSource,
  listLiveSources,
  updateLiveSource,
} from './stored-sources.ts';

export function createSourcesFeature(app: App) {
  const supervisor = createSupervisor({
    log: app.log.child({ part: 'source' }),
    listTasks: () => listLiveSources(app.store),
    runTask: (source, status, signal) => pollSource(app, source, status, signal),
  });
  const presentSource = (source: LiveSource) => ({
    ...source,
    ...supervisor.getStatus(source),
    hasLogin: source.login !== null,
  });
  async function refreshSource(id: number) {
    await supervisor.refresh();
    return presentSource(await getLiveSource(app.store, id));
  }

  const routes = {
    'GET /api/live-sources': defineRoute({
      role: 'operator',
      summary: 'Each live source with its state, lag and last error',
      response: z.array(schema.liveSource),
      handle: async () => (await listLiveSources(app.store)).map(presentSource),
    }),
    'POST /api/live-sources/test': defineRoute({
      role: 'operator',
      summary: 'Test a connection and preview how its latest records would be read',
      body: schema.sourceTestInput,
      response: schema.sourceTestResult,
      handle: ({ user, body }) => testSource(app, user, body),
    }),
    'POST /api/live-sources': defineRoute({
      role: 'operator',
      summary: 'Add a live source. A directory source, or keepNames, requires an admin.',
      body: schema.sourceInput,
      response: schema.liveSource,
      handle: async ({ user, body }) => refreshSource(await createLiveSource(app, user, body)),
    }),
    'PUT /api/live-sources/:id': defineRoute({
      role: 'operator',
      summary:
        'Change a live source. A login that is left out is kept, unless the address changes.',
      params: idParams,
      body: schema.sourceInput,
      response: schema.liveSource,
      async handle({ user, params, body }) {
        await updateLiveSource(app, user, params.id, body);
        return refreshSource(params.id);
      },
    }),
    'POST /api/live-sources/:id/reading': defineRoute({
      role: 'operator',
      summary: 'Pause or resume a source, fetch from it now, or read all of it again',
      params: idParams,
      body: z.object({ action: schema.sourceAction }),
      response: schema.liveSource,
      async handle({ user, params, body }) {
        await applySourceAction(app, user, params.id, body.action);
        return refreshSource(params.id);
      },
    }),
    'POST /api/live-sources/:id/posts': defineRoute({
      role: 'operator',
      summary: 'Send posts to an http source as JSON, JSON Lines or CSV',
      params: idParams,
      upload: 'application/x-ndjson',
      response: importCounts.extend({ firstProblem: message.optional() }),
      handle: ({ params, req }) =>
        receivePosts(app, params.id, req.iterator({ destroyOnReturn: false })),
    }),
  };
  return { routes, background: supervisor.run } satisfies Feature;
}
