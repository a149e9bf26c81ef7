import { z } from 'zod';
import type { App, Feature } from '../../platform/app.ts';
import { createSupervisor } from '../../platform/connections/supervisor.ts';
import { sql } from '../../platform/database/sql.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { idParams } from '../../platform/http/schemas.ts';
import { action, sink, sinkInput } from './schema.ts';
import {
  applySinkAction,
  countSentDocuments,
  createSink,
  deleteSink,
  getSink,
  listSinks,
  type Sink,
  updateSink,
} from './stored-sinks.ts';
import { syncSink } from './sync-sink.ts';

export function createSinksFeature(app: App) {
  const { store } = app;
  const supervisor = createSupervisor({
    log: app.log.child({ part: 'sink' }),
    listTasks: () => listSinks(store, sql`finished_at IS NULL`),
    runTask: (storedSink, status, signal) => syncSink(app, storedSink, status, signal),
  });
  function presentSink(storedSink: Sink, sent: Map<number, number>): z.input<typeof sink> {
    const { id, topicId, settings, login, finishedAt } = storedSink;
    return {
      ...{ id, topicId, ...settings, hasLogin: login !== null, documents: sent.get(id) ?? 0 },
      ...supervisor.getStatus(storedSink),
      ...(finishedAt !== null && { state: 'done', caughtUpAt: finishedAt, behind: 0 }),
    };
  }
  async function reloadSink(id: number) {
    await supervisor.refresh();
    return presentSink(await getSink(store, id), await countSentDocuments(store));
  }

  const routes = {
    'GET /api/sinks': defineRoute({
      role: 'operator',
      summary: 'The MongoDB collections that results are sent to, with their state',
      response: z.array(sink),
      async handle() {
        const [sinks, sent] = [await listSinks(store), await countSentDocuments(store)];
        return sinks.map((storedSink) => presentSink(storedSink, sent));
      },
    }),
    'POST /api/sinks': defineRoute({
      role: 'operator',
      summary: "Send a topic's scored posts or trend table to a MongoDB collection",
      body: sinkInput,
      response: sink,
      handle: async ({ user, body }) => reloadSink(await createSink(app, user, body)),
    }),
    'PUT /api/sinks/:id': defineRoute({
      role: 'operator',
      summary: 'Change a sink, and send everything again',
      params: idParams,
      body: sinkInput,
      response: sink,
      async handle({ user, params, body }) {
        await updateSink(app, user, params.id, body);
        return reloadSink(params.id);
      },
    }),
    'POST /api/sinks/:id/sending': defineRoute({
      role: 'operator',
      summary: 'Pause or resume a sink, or send everything again',
      params: idParams,
      body: z.object({ action }),
      response: sink,
      async handle({ user, params, body }) {
        await applySinkAction(app, user, params.id, body.action);
        return reloadSink(params.id);
      },
    }),
    'DELETE /api/sinks/:id': defineRoute({
      role: 'operator',
      summary: 'Delete a sink. What it sent stays in the collection.',
      params: idParams,
      async handle({ user, params }) {
        await deleteSink(app, user, params.id);
        await supervisor.refresh();
      },
    }),
  };
  return { routes, background: supervisor.run } satisfies Feature;
}
