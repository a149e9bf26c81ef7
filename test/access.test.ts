import { afterAll, describe, expect, test } from 'vitest';
import { ROLES } from '../common/roles.ts';
import { createTokenClient } from '../server/cli/api-client.ts';
import { sql } from '../server/platform/database/sql.ts';
import { runCli } from './support/cli.ts';
import { PASSWORD, startTestServer } from './support/server.ts';

const server = await startTestServer({ background: false, env: { STANCEVANE_PROXIES: '1' } });
const { api } = server;
afterAll(() => server.stop());

function sendRequest(endpoint, { body, ...headers } = {}, url = server.url) {
  const [method, path] = endpoint.split(' ');
  return fetch(url + path, {
    method,
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
}
const signIn = (name, password = PASSWORD, headers = {}) =>
  sendRequest('POST /api/session', { body: { name, password }, ...headers });
const getCookie = (response) => response.headers.get('set-cookie').split(';')[0];
const getStatusWithCookie = async (cookie) =>
  (await sendRequest('GET /api/topics', { cookie })).status;
const addUser = (name) =>
  api('POST /api/users', { body: { name, role: 'analyst', password: PASSWORD } });

describe('every route, with every role and with none', () => {
  const routes = Object.entries(server.routes);

  test('only the listed routes are public', () => {
    expect(
      routes.filter(([, { role }]) => role === 'anyone').map(([endpoint]) => endpoint),
    ).toEqual(['GET /healthz', 'GET /api/session', 'POST /api/setup', 'POST /api/session']);
  });

  test('analysts change only their own account and labels', () => {
    const writeRoutes = routes.filter(
      ([endpoint, { role }]) => role === 'analyst' && !endpoint.startsWith('GET'),
    );
    expect(
      writeRoutes
        .map(([endpoint]) => endpoint)
        .filter((endpoint) => !/session|password|tokens|labels|sample$|adapter/.test(endpoint)),
    ).toEqual([]);
  });

  test.each(routes.filter(([, { role }]) => role !== 'anyone'))('%s', async (endpoint, route) => {
    const resolvedEndpoint = endpoint.replace(/:\w+/g, '987654');
    expect((await sendRequest(resolvedEndpoint)).status).toBe(401);
    for (const role of ROLES) {
      const response = await sendRequest(resolvedEndpoint, {
        authorization: `Bearer ${server.tokens[role]}`,
      });
      await response.arrayBuffer();
      expect(response.status === 403, role).toBe(ROLES.indexOf(role) < ROLES.indexOf(route.role));
      expect(response.status).toBeLessThan(500);
    }
  });
});

test('creating the first admin requires the setup token, which is valid once', async () => {
  const newServer = await startTestServer({ background: false, users: false });
  const requestSetup = async (token, name) =>
    (
      await sendRequest(
        'POST /api/setup',
        { body: { token, name, password: PASSWORD } },
        newServer.url,
      )
    ).status;
  expect(await requestSetup('a guess', 'first')).toBe(403);
  expect(await requestSetup(newServer.app.secrets.setup, 'first')).toBe(200);
  expect(await requestSetup(newServer.app.secrets.setup, 'second')).toBe(403);
  await newServer.stop();
});

test('a session ends at sign-out, at expiry and at a change of password', async () => {
  const { id } = await addUser('sessions');
  const [first, second, third] = [
    await signIn('sessions'),
    await signIn('Sessions'),
    await signIn('sessions'),
  ].map(getCookie);
  await sendRequest('DELETE /api/session', { cookie: first });
  expect([await getStatusWithCookie(first), await getStatusWithCookie(second)]).toEqual([401, 200]);

  const body = { current: PASSWORD, password: 'another password' };
  const renewedCookie = getCookie(await sendRequest('PUT /api/password', { cookie: second, body }));
  expect([await getStatusWithCookie(third), await getStatusWithCookie(renewedCookie)]).toEqual([
    401, 200,
  ]);

  await server.app.store.run(sql`UPDATE credentials SET expires_at = 1 WHERE user_id = ${id}`);
  expect(await getStatusWithCookie(renewedCookie)).toBe(401);
});

test('failed sign-ins are rate limited per client address', async () => {
  await addUser('guessed');
  const buildProxyHeaders = (address) => ({ 'x-forwarded-for': address });
  const responses = await Promise.all(
    Array.from({ length: 12 }, () => signIn('guessed', 'wrong', buildProxyHeaders('127.0.0.2'))),
  );
  expect(responses.filter(({ status }) => status === 401)).toHaveLength(10);
  expect((await signIn('guessed', PASSWORD, buildProxyHeaders('127.0.0.2'))).status).toBe(429);
  expect((await signIn('guessed', PASSWORD, buildProxyHeaders('127.0.0.3'))).status).toBe(200);
});

test('a cross-site request with a session cookie is rejected', async () => {
  const cookie = getCookie(await signIn('analyst'));
  const createToken = async (headers) =>
    (await sendRequest('POST /api/tokens', { cookie, body: { name: 't' }, ...headers })).status;
  expect(await createToken({ 'sec-fetch-site': 'same-site' })).toBe(403);
  expect(await createToken({ origin: 'http://localhost:1' })).toBe(403);
  expect(await createToken({ origin: server.url })).toBe(200);
});

test('behind a TLS proxy the cookie is Secure, and a content security policy is set', async () => {
  const { headers } = await signIn('analyst', PASSWORD, { 'x-forwarded-proto': 'https' });
  expect(headers.get('set-cookie')).toMatch(/HttpOnly; Secure; SameSite=Lax/);
  expect(headers.get('content-security-policy')).toContain("default-src 'self'");
});

test('a revoked token stops working, and only its owner or an admin revokes it', async () => {
  const { secret } = await server.getClient('operator')('POST /api/tokens', {
    body: { name: 'collector' },
  });
  const { id } = (await api('GET /api/tokens')).find(({ name }) => name === 'collector');
  const client = createTokenClient(server.url, secret);
  await expect(
    server.getClient('analyst')('DELETE /api/tokens/:id', { params: { id } }),
  ).rejects.toMatchObject({ status: 404 });
  expect((await client('GET /api/session')).user.name).toBe('operator');
  await api('DELETE /api/tokens/:id', { params: { id } });
  await expect(client('GET /api/topics')).rejects.toMatchObject({ status: 401 });
});

test('the last admin cannot be demoted or deleted', async () => {
  const params = { id: (await api('GET /api/session')).user.id };
  await expect(
    api('PATCH /api/users/:id', { params, body: { role: 'analyst' } }),
  ).rejects.toMatchObject({ status: 409 });
  await expect(api('DELETE /api/users/:id', { params })).rejects.toMatchObject({ status: 409 });
});

test('the CLI resets a password through the running server, and the reset is audited', async () => {
  await addUser('forgetful');
  const { stdout } = await runCli(['reset-password', 'forgetful'], {
    env: { STANCEVANE_DATA: server.dataDirectory },
  });
  expect((await signIn('forgetful', stdout.trim())).status).toBe(200);
  expect((await api('GET /api/audit')).slice(0, 2)).toMatchObject([
    { actor: 'forgetful', action: 'session.start' },
    { actor: 'command line', action: 'user.change' },
  ]);
});

test('errors follow Accept-Language and name their field', async () => {
  const headers = { authorization: `Bearer ${server.tokens.admin}`, 'accept-language': 'zh-CN' };
  const response = await sendRequest('POST /api/users', {
    ...headers,
    body: { name: 'x', role: 'analyst', password: 'short' },
  });
  expect(await response.json()).toEqual({ error: '密码至少需要 8 个字符。', field: 'password' });
});
