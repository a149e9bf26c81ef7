import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { HOUR_MS } from '../common/time.ts';
import { getOpenAlertsByTopic } from '../server/delivery/alerts/alert-history.ts';
import { sendDueDeliveries } from '../server/delivery/alerts/channels/outbox.ts';
import { checkAlerts } from '../server/delivery/alerts/check-alerts.ts';
import { enqueueDailyBriefs } from '../server/delivery/alerts/daily-brief.ts';
import { sql } from '../server/platform/database/sql.ts';
import { generateHourlyPosts, repeatHour, startWebhookServer } from './support/alerts.ts';
import { startTestServer } from './support/server.ts';

const AGAINST_ABOVE_HALF = { stance: 'against', direction: 'above', share: 0.5, every: '1h' };
const HOURS_WITH_SHIFT = [...repeatHour(16, 120, 0.3), ...repeatHour(3, 120, 0.6)];

let server, webhook, channel;

beforeAll(async () => {
  [server, webhook] = await Promise.all([
    startTestServer({ background: false }),
    startWebhookServer(),
  ]);
  const body = { name: 'Desk', destination: { kind: 'webhook', url: webhook.url } };
  channel = await server.api('POST /api/channels', {
    body: { ...body, dashboardUrl: 'https://vane.example/' },
  });
});
afterEach(async () => {
  for (const { id } of await server.api('GET /api/topics')) {
    await server.api('DELETE /api/topics/:id', { params: { id } });
  }
});
afterAll(() => Promise.all([server.stop(), webhook.stop()]));

/** Evaluates the rules at `now`, and returns the messages that the webhook received. */
async function runAlertCheck(now) {
  await checkAlerts(server.app, now);
  await sendDueDeliveries(server.app);
  return webhook.requests.splice(0).map(({ body }) => body);
}
const addRule = ({ id }, condition) =>
  server.getClient('operator')('POST /api/topics/:id/alert-rules', {
    params: { id },
    body: { condition },
  });
const listRules = async ({ id }) =>
  (await server.api('GET /api/topics/:id/alert-rules', { params: { id } })).rules;
const listAlerts = ({ id }, query) =>
  server.api('GET /api/alerts', { query: { topic: id, ...query } });
const listBacktestAlerts = ({ id }) =>
  server.api('GET /api/topics/:id/hindsight', { params: { id } });

test('with the default rules a shift alert is listed, sent once, and later closed', async () => {
  const topic = await server.addScoredTopic(generateHourlyPosts(HOURS_WITH_SHIFT));
  const [message, ...otherMessages] = await runAlertCheck();
  expect(otherMessages).toEqual([]);
  expect(message).toMatchObject({
    type: 'alert',
    title: 'Trams: opinion shifted',
    text: expect.stringMatching(
      /^Against rose from \d\d(\.\d)?% to \d\d(\.\d)?% \(36\d posts in 3 hours/,
    ),
    link: `https://vane.example/alerts?topic=${topic.id}`,
    alert: { kind: 'shift', value: expect.closeTo(0.6, 1), usual: expect.closeTo(0.3, 1) },
  });
  expect(await runAlertCheck()).toEqual([]);
  expect(await runAlertCheck(Date.now() + 2 * HOUR_MS)).toEqual([]);
  expect((await getOpenAlertsByTopic(server.app.store)).get(topic.id)).toHaveLength(1);
  expect(await listBacktestAlerts(topic)).toEqual([]);

  expect(await runAlertCheck(Date.now() + 40 * HOUR_MS)).toEqual([]);
  expect(await listAlerts(topic, { open: true })).toEqual([]);
  expect(await listAlerts(topic)).toMatchObject([
    { text: { zh: expect.stringContaining('反对') } },
  ]);
});

test('posts that are days old send nothing, and appear only in the backtest', async () => {
  const topic = await server.addScoredTopic(
    generateHourlyPosts(HOURS_WITH_SHIFT, Date.now() - 48 * HOUR_MS),
  );
  for (const every of ['1h', '1d']) {
    await addRule(topic, { kind: 'threshold', ...AGAINST_ABOVE_HALF, share: 0.1, every });
    await addRule(topic, { kind: 'forecast', ...AGAINST_ABOVE_HALF, share: 0.1, every });
  }
  expect(await runAlertCheck()).toEqual([]);
  expect(await listAlerts(topic)).toEqual([]);
  expect((await listBacktestAlerts(topic)).map(({ finding }) => finding.kind)).toContain('shift');
});

test('a partly scored window is evaluated only once it is fully scored', async () => {
  // Only the posts against have been scored so far.
  const records = generateHourlyPosts(repeatHour(1, 200, 0.3)).map((post) =>
    post.stance === 'against' ? post : { ...post, stance: undefined },
  );
  const topic = await server.addScoredTopic(records);
  await addRule(topic, { kind: 'threshold', ...AGAINST_ABOVE_HALF });
  expect(await runAlertCheck()).toEqual([]);
  expect((await listRules(topic)).at(-1).status).toBe('waiting');
  await server.app.store.run(sql`UPDATE topic_posts SET status = 'scored', model_stance = -1`);
  expect(await runAlertCheck()).toMatchObject([
    { alert: { kind: 'threshold', value: 1, posts: 200 } },
  ]);
});

test('a spike inside a late batch is detected even after it has ended', async () => {
  const now = Date.now();
  const hours = [...repeatHour(30, 20, 0.3), [150, 0.3], ...repeatHour(2, 20, 0.3)];
  const topic = await server.addScoredTopic(generateHourlyPosts(hours, now - 2 * HOUR_MS));
  const [, { id }] = await listRules(topic);
  const body = { condition: { kind: 'volume', every: '1h' } };
  await server.api('PATCH /api/alert-rules/:id', { params: { id }, body });
  expect(await runAlertCheck(now - 6 * HOUR_MS)).toEqual([]);
  expect(await runAlertCheck(now)).toMatchObject([{ alert: { kind: 'volume', usual: 20 } }]);
});

test('a forecast past its threshold raises an alert, which pausing the topic closes', async () => {
  const topic = await server.addScoredTopic(generateHourlyPosts(repeatHour(10, 50, 0.7)));
  await addRule(topic, { kind: 'forecast', ...AGAINST_ABOVE_HALF });
  await addRule(topic, { kind: 'forecast', ...AGAINST_ABOVE_HALF, direction: 'below' });
  expect(await runAlertCheck()).toMatchObject([
    { alert: { kind: 'forecast', direction: 'above', value: expect.closeTo(0.7, 1) } },
  ]);
  await server.api('PATCH /api/topics/:id', { params: topic, body: { state: 'paused' } });
  await runAlertCheck();
  expect(await listAlerts(topic, { open: true })).toEqual([]);
});

test('an inactive live source raises one alert, which its next post closes', async () => {
  const source = await server.api('POST /api/live-sources', {
    body: { name: 'Collector', connection: { kind: 'http' } },
  });
  const rule = { kind: 'source', sourceId: source.id };
  const topic = await server.api('POST /api/topics', {
    body: { name: 'Live', target: 'trams', timeZone: 'UTC', rule },
  });
  const fileTopic = await server.addScoredTopic(generateHourlyPosts(repeatHour(1, 5, 0)));
  for (const ruleTopic of [topic, fileTopic])
    await addRule(ruleTopic, { kind: 'silence', hours: 2 });
  expect(await runAlertCheck(Date.now() + HOUR_MS)).toEqual([]);
  await server.app.store.run(sql`UPDATE sources SET created_at = created_at - ${3 * HOUR_MS}`);
  expect(await runAlertCheck()).toMatchObject([
    { text: expect.stringContaining('“Collector” brought no new post for 3 hours') },
  ]);
  expect(await runAlertCheck()).toEqual([]);
  expect((await listRules(fileTopic)).at(-1).status).toBe('no-source');

  const upload = new Blob([JSON.stringify(generateHourlyPosts(repeatHour(1, 1, 0)))]);
  await server.api('POST /api/live-sources/:id/posts', { params: source, upload });
  await runAlertCheck();
  expect(await listAlerts(topic, { open: true })).toEqual([]);
});

test('a rule with an author, a window over a day or an invalid share is rejected', async () => {
  const topic = await server.addScoredTopic(generateHourlyPosts(repeatHour(1, 5, 0)));
  for (const invalidFields of [{ author: 'someone' }, { every: '1w' }, { share: 50 }]) {
    const condition = { kind: 'threshold', ...AGAINST_ABOVE_HALF, ...invalidFields };
    await expect(addRule(topic, condition)).rejects.toMatchObject({ status: 400 });
  }
  await expect(addRule({ id: 999 }, { kind: 'shift' })).rejects.toMatchObject({ status: 404 });
});

test("the brief is sent once a day at the channel's hour, in its language, for its topics", async () => {
  const settings = { name: 'Desk', language: 'zh', briefHour: 9, timeZone: 'Asia/Shanghai' };
  const updateChannel = (overrides) =>
    server.api('PUT /api/channels/:id', { params: channel, body: { ...settings, ...overrides } });
  const { nextBriefAt } = await updateChannel();
  expect(nextBriefAt).toContain('T01:00:00');
  const dueTime = Date.parse(nextBriefAt);
  const topic = await server.addScoredTopic(
    generateHourlyPosts([...repeatHour(24, 4, 0), ...repeatHour(24, 5, 1)], dueTime),
  );
  await server.addScoredTopic(generateHourlyPosts(repeatHour(1, 40, 1)), { name: 'Another' });
  await updateChannel({ topicIds: [topic.id] });

  for (const now of [dueTime - 1, dueTime, dueTime + 1, dueTime + 23 * HOUR_MS])
    await enqueueDailyBriefs(server.app, now);
  await sendDueDeliveries(server.app);
  const [{ body }, ...otherMessages] = webhook.requests.splice(0);
  expect(otherMessages).toEqual([]);
  expect(body.title).toBe(`风向标日报 ${nextBriefAt.slice(0, 10)}`);
  expect(body.text.split('\n').slice(2)).toEqual([
    'Trams',
    '帖子 120 条（此前 96 条）',
    '支持 0% (-50) · 中立 0% (-50) · 反对 100% (+100)',
  ]);
});
