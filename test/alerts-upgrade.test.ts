import { afterAll, expect, test } from 'vitest';
import { HOUR_MS } from '../common/time.ts';
import { checkAlerts } from '../server/delivery/alerts/check-alerts.ts';
import { sql } from '../server/platform/database/sql.ts';
import { generateHourlyPosts, repeatHour } from './support/alerts.ts';
import { startTestServer } from './support/server.ts';

const server = await startTestServer({ background: false });
const { api, app } = server;
afterAll(() => server.stop());

/** The current model rates the last 3 hours 60% against; an earlier one rated the rest 30%. */
async function addUpgradingTopic(name) {
  const now = Date.now();
  const hours = [...repeatHour(16, 120, 0.3), ...repeatHour(3, 120, 0.6)];
  const { id } = await server.addScoredTopic(generateHourlyPosts(hours, now), { name });
  await app.store.run(sql`UPDATE topics SET model = 'earlier@1' WHERE id = ${id}`);
  await app.store.run(sql`
    UPDATE topic_posts SET model = 'earlier@1'
    WHERE topic_id = ${id} AND posted_at < ${now - 3 * HOUR_MS}`);
  return id;
}

const stageStances = (id, stance, modelId = app.model.id) =>
  app.store.run(sql`
    UPDATE topic_posts SET staged_model = ${modelId}, staged_stance = ${stance}
    WHERE topic_id = ${id} AND model = 'earlier@1'`);

async function checkRules(id) {
  await checkAlerts(app);
  const { rules } = await api('GET /api/topics/:id/alert-rules', { params: { id } });
  return Object.fromEntries(rules.map(({ condition, status }) => [condition.kind, status]));
}

test('a difference between two models raises no shift alert', async () => {
  const id = await addUpgradingTopic('Model change');
  expect(await checkRules(id)).toMatchObject({ shift: 'waiting' });
  await stageStances(id, sql`model_stance`, 'abandoned@1');
  expect(await checkRules(id)).toMatchObject({ shift: 'waiting' });

  await stageStances(id, sql`[-1, -1, -1, 0, 1][1 + post_id % 5]`);
  expect(await checkRules(id)).toMatchObject({ shift: 'calm' });
  expect(await api('GET /api/alerts', { query: { topic: id } })).toEqual([]);
  expect(await api('GET /api/topics/:id/hindsight', { params: { id } })).toEqual([]);
});

test('a shift in the staged stances fires during the upgrade, and a forecast rule waits', async () => {
  const id = await addUpgradingTopic('Real shift');
  const condition = { kind: 'forecast', stance: 'against', direction: 'above', share: 0.1 };
  await api('POST /api/topics/:id/alert-rules', { params: { id }, body: { condition } });
  await stageStances(id, sql`model_stance`);
  expect(await checkRules(id)).toMatchObject({ shift: 'firing', forecast: 'waiting' });
});
