import { z } from 'zod';
import { defineTopicRoute } from '../../corpus/topics/topic-route.ts';
import type { App, Feature } from '../../platform/app.ts';
import { joinConditions, sql } from '../../platform/database/sql.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { id, idParams } from '../../platform/http/schemas.ts';
import { backtestAlertRules, listAlerts } from './alert-history.ts';
import { createChannelRoutes } from './channels/routes.ts';
import { listSubscribedChannels } from './channels/stored-channels.ts';
import { alert, condition, episode, rule } from './rules/schema.ts';
import { createRule, deleteRule, listRules, updateRule } from './rules/stored-rules.ts';
import { createAlertScheduler } from './scheduler.ts';

export function createAlertsFeature(app: App) {
  const { store } = app;
  const scheduler = createAlertScheduler(app);
  const routes = {
    'GET /api/alerts': defineRoute({
      role: 'analyst',
      summary: 'List alerts, newest first',
      query: z
        .object({
          topic: id,
          open: z.stringbool(),
          before: id.describe('For the next page: the id of the last alert received.'),
          limit: id.max(1000),
        })
        .partial(),
      response: z.array(alert),
      handle({ query: { topic, open, before, limit = 200 } }) {
        const where = joinConditions(
          topic !== undefined && sql`topic_id = ${topic}`,
          open !== undefined && sql`(ended_at IS NULL) = ${open}`,
          before !== undefined && sql`id < ${before}`,
        );
        return listAlerts(store, where, limit);
      },
    }),
    'GET /api/topics/:id/hindsight': defineTopicRoute(app, {
      summary: "The alerts that a topic's rules would have raised on its history. None is sent.",
      response: z.array(episode),
      handle: (topic) => backtestAlertRules(app, topic),
    }),
    'GET /api/topics/:id/alert-rules': defineTopicRoute(app, {
      summary: "A topic's alert rules, and the names of the channels that its alerts go to",
      response: z.object({ rules: z.array(rule), channels: z.array(z.string()) }),
      async handle(topic) {
        const channels = await listSubscribedChannels(store, topic.id);
        const rules = await listRules(store, sql`topic_id = ${topic.id}`);
        return { rules, channels: channels.map(({ name }) => name) };
      },
    }),
    'POST /api/topics/:id/alert-rules': defineRoute({
      role: 'operator',
      summary: 'Add an alert rule',
      params: idParams,
      body: z.object({ condition }),
      response: rule,
      handle: ({ user, params, body }) =>
        store
          .write((tx) => createRule(tx, user, params.id, body.condition))
          .finally(scheduler.checkNow),
    }),
    'PATCH /api/alert-rules/:id': defineRoute({
      role: 'operator',
      summary: 'Change an alert rule, or turn it on or off. Its open alert ends.',
      params: idParams,
      body: z.object({ condition, enabled: z.boolean() }).partial(),
      response: rule,
      handle: ({ user, params, body }) =>
        store.write((tx) => updateRule(tx, user, params.id, body)).finally(scheduler.checkNow),
    }),
    'DELETE /api/alert-rules/:id': defineRoute({
      role: 'operator',
      summary: 'Delete an alert rule. Its past alerts stay.',
      params: idParams,
      handle: ({ user, params }) => store.write((tx) => deleteRule(tx, user, params.id)),
    }),
    ...createChannelRoutes(app),
  };
  return { routes, background: scheduler.run } satisfies Feature;
}
