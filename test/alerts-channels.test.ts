import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { text as readText } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { HOUR_MS } from '../common/time.ts';
import {
  enqueueNotification,
  sendDueDeliveries,
} from '../server/delivery/alerts/channels/outbox.ts';
import { computeNextBriefTime } from '../server/delivery/alerts/channels/stored-channels.ts';
import { sql } from '../server/platform/database/sql.ts';
import { startWebhookServer } from './support/alerts.ts';
import { createTemporaryDirectory, startTestServer } from './support/server.ts';

const MARKUP = '<!channel> <at user_id="all">all</at> <@all> @all &amp; *bold*';
const env = { STANCEVANE_LOG: 'silent' };

let server, webhook;

beforeAll(async () => {
  env.STANCEVANE_DATA = await createTemporaryDirectory();
  [server, webhook] = await Promise.all([
    startTestServer({ env, background: false }),
    startWebhookServer(),
  ]);
});
afterEach(async () => {
  Object.assign(webhook, { requests: [], response: {} });
  for (const params of await server.api('GET /api/channels')) {
    await server.api('DELETE /api/channels/:id', { params });
  }
});
afterAll(async () => {
  await Promise.all([server.stop(), webhook.stop()]);
  await rm(env.STANCEVANE_DATA, { recursive: true });
});

const addChannel = (destination) =>
  server.api('POST /api/channels', { body: { name: 'Desk', destination } });
const addWebhookChannel = (kind) =>
  addChannel({ kind, url: `${webhook.url}/h?token=TOPSECRET`, secret: 'SECKEY' });
const sendTestMessage = (params) => server.api('POST /api/channels/:id/test', { params });
const listDeliveries = () => server.api('GET /api/deliveries');
const computeHmac = (key, text, encoding = 'base64') =>
  createHmac('sha256', key).update(text).digest(encoding);

async function deliverMessage({ id }, text, title = 'Trams') {
  const message = { channelIds: [id], title: { en: title }, text: { en: text } };
  await server.app.store.write((tx) => enqueueNotification(tx, message));
  await sendDueDeliveries(server.app);
  return webhook.requests.at(-1);
}

test('the generic webhook is signed over its timestamp and body', async () => {
  const { body, raw, headers } = await deliverMessage(await addWebhookChannel('webhook'), MARKUP);
  expect(body).toEqual({ id: expect.any(Number), type: 'message', title: 'Trams', text: MARKUP });
  const [, time, signature] = headers['x-stancevane-signature'].match(/^t=(\d{10}),sha256=(\w+)$/);
  expect(signature).toBe(computeHmac('SECKEY', `${time}.${raw}`, 'hex'));
});

test('Slack gets escaped text, with markup and name links off', async () => {
  const { body } = await deliverMessage(
    await addWebhookChannel('slack'),
    '<!channel> &amp; *bold*',
  );
  const text = 'Trams\n&lt;!channel&gt; &amp;amp; *bold*';
  expect(body).toMatchObject({ text, mrkdwn: false, link_names: false });
});

test('Feishu is signed in the body, in seconds, and mentions nobody', async () => {
  const { body, raw } = await deliverMessage(await addWebhookChannel('feishu'), MARKUP);
  expect(body).toEqual({
    msg_type: 'text',
    content: { text: expect.stringContaining('＠all') },
    timestamp: expect.stringMatching(/^\d{10}$/),
    sign: computeHmac(`${body.timestamp}\nSECKEY`, ''),
  });
  expect(raw).not.toMatch(/[<>@]/);
});

test('DingTalk is signed in the URL, in milliseconds, and mentions nobody', async () => {
  const { body, raw, url } = await deliverMessage(await addWebhookChannel('dingtalk'), MARKUP);
  const query = Object.fromEntries(url.searchParams);
  expect(query).toEqual({
    token: 'TOPSECRET',
    timestamp: expect.stringMatching(/^\d{13}$/),
    sign: computeHmac('SECKEY', `${query.timestamp}\nSECKEY`),
  });
  expect(body).toMatchObject({ msgtype: 'text', text: { content: expect.stringContaining('＠') } });
  expect(raw).not.toMatch(/[<>@]/);
});

test('a message over the WeCom size limit is split without loss', async () => {
  const paragraphs = Array.from(
    { length: 40 },
    (_, index) => `话题${index} <@all>\n${'支持😀'.repeat(12)}`,
  );
  await deliverMessage(await addWebhookChannel('wecom'), paragraphs.join('\n\n'));
  const parts = webhook.requests.map(({ body }) => body.text.content);
  expect(parts.length).toBeGreaterThan(2);
  for (const part of parts) expect(Buffer.byteLength(part)).toBeLessThanOrEqual(2048);
  expect(parts.map((part) => part.replace('Trams\n', '')).join('\n\n')).toBe(
    paragraphs.join('\n\n').replaceAll('<@all>', '＜＠all＞'),
  );
});

test.each([
  ['feishu', { body: { code: 19021, msg: 'TOPSECRET' } }, 'signing secret'],
  ['dingtalk', { body: { errcode: 310000 } }, 'dingtalk 310000'],
  ['wecom', { body: { errcode: 45009 } }, 'wecom 45009'],
  ['wecom', { body: 'a login page' }, 'kind of channel'],
  ['slack', { status: 404, body: 'TOPSECRET' }, 'HTTP 404'],
  ['webhook', { status: 307, headers: { location: '/elsewhere' } }, 'HTTP 307'],
])('a %s response of %j is a failure', async (kind, response, reason) => {
  webhook.response = response;
  const error = await sendTestMessage(await addWebhookChannel(kind)).catch((thrown) => thrown);
  expect(error).toMatchObject({ status: 502, message: expect.stringContaining(reason) });
  expect(error.message).not.toContain('TOPSECRET');
  expect(webhook.requests).toHaveLength(1);
});

test('only admins access channels, and no response contains a secret', async () => {
  webhook.response = { status: 500, body: 'TOPSECRET' };
  const channel = await addWebhookChannel('feishu');
  await deliverMessage(channel, 'Hello');
  const renamed = await server.api('PUT /api/channels/:id', {
    params: channel,
    body: { name: 'B' },
  });
  const auditRows = await server.app.store.all(sql`FROM audit`);
  const outputs = [
    channel,
    renamed,
    await server.api('GET /api/channels'),
    await listDeliveries(),
    auditRows,
  ];
  expect(JSON.stringify(outputs)).not.toMatch(/TOPSECRET|SECKEY|127\.0/);
  await expect(server.getClient('operator')('GET /api/channels')).rejects.toMatchObject({
    status: 403,
  });
  for (const url of ['hooks.example', 'ftp://hooks.example/x', 'https://me:pw@hooks.example/x']) {
    await expect(addChannel({ kind: 'slack', url })).rejects.toMatchObject({
      field: 'destination.url',
    });
  }
});

test('e-mail authenticates, prevents header injection, and never falls back to plaintext', async () => {
  const emails = [];
  const smtp = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    allowInsecureAuth: true,
    onAuth: ({ password }, _, callback) =>
      callback(password === 'PW' ? null : new Error(), { user: 'u' }),
    async onData(stream, { envelope }, callback) {
      emails.push({
        to: envelope.rcptTo.map(({ address }) => address),
        raw: await readText(stream),
      });
      callback();
    },
  });
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => smtp.close());
  const emailDestination = {
    kind: 'email',
    host: '127.0.0.1',
    port: smtp.server.address().port,
    security: 'none',
    user: 'u',
    from: 'vane@example.com',
    to: ['desk@example.com'],
  };
  const channel = await addChannel({ ...emailDestination, password: 'PW' });
  expect(channel.destination).toEqual(emailDestination);
  const updateChannel = (overrides) => {
    const body = { name: 'Desk', destination: { ...emailDestination, ...overrides } };
    return server.api('PUT /api/channels/:id', { params: channel, body });
  };

  await updateChannel({ to: ['chief@example.com'] });
  await deliverMessage(channel, '<b>Hello</b>', 'Trams\r\nBcc: other@example.com');
  expect(emails).toMatchObject([{ to: ['chief@example.com'] }]);
  expect(emails[0].raw).toMatch(/^Content-Type: text\/plain.*<b>Hello<\/b>/ms);
  expect(emails[0].raw).not.toMatch(/^Bcc/m);

  await expect(updateChannel({ security: 'tls' })).rejects.toMatchObject({
    field: 'destination.password',
  });
  await updateChannel({ password: 'wrong' });
  await expect(sendTestMessage(channel)).rejects.toThrow('user name and the password');
  await updateChannel({ security: 'starttls', password: 'PW' });
  await expect(sendTestMessage(channel)).rejects.toThrow('encryption');
  expect(emails).toHaveLength(1);
});

test('the brief keeps its local hour across daylight saving transitions', () => {
  const getNextBriefTime = (briefHour, after) =>
    new Date(
      computeNextBriefTime({ briefHour, timeZone: 'Europe/Berlin' }, Date.parse(after)),
    ).toISOString();
  expect(getNextBriefTime(9, '2024-03-30T08:00:00Z')).toBe('2024-03-31T07:00:00.000Z');
  expect(getNextBriefTime(2, '2024-03-30T01:00:00Z')).toBe('2024-03-31T01:00:00.000Z');
  expect(getNextBriefTime(2, '2024-10-27T00:00:00Z')).toBe('2024-10-28T01:00:00.000Z');
});

test('retries back off and stop after 9 attempts, and a message expires after a day', async () => {
  webhook.response = { status: 503 };
  const channel = await addWebhookChannel('slack');
  await deliverMessage(channel, 'First');
  await sendDueDeliveries(server.app);
  expect(webhook.requests).toHaveLength(1);
  for (let attempt = 0; attempt < 12; attempt++) {
    await sendDueDeliveries(server.app, Date.parse((await listDeliveries())[0].dueAt));
  }
  await deliverMessage(channel, 'Second');
  await sendDueDeliveries(server.app, Date.now() + 25 * HOUR_MS);
  expect(webhook.requests).toHaveLength(10);
  expect(await listDeliveries()).toMatchObject(
    [1, 9].map((attempts) => ({ state: 'failed', attempts })),
  );
});

test('a failed delivery is sent after a restart, with the same id', async () => {
  webhook.response = { status: 503 };
  await deliverMessage(await addWebhookChannel('webhook'), 'Hello');
  await server.app.store.run(sql`UPDATE deliveries SET due_at = 0`);
  await server.stop();
  webhook.response = {};
  server = await startTestServer({ env });
  await expect.poll(listDeliveries).toMatchObject([{ state: 'sent', attempts: 2, failure: null }]);
  expect(webhook.requests.map(({ body }) => body)).toEqual(Array(2).fill(webhook.requests[0].body));
});
