import { rm } from 'node:fs/promises';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createTokenClient } from '../server/cli/api-client.ts';
import { readServerAddress } from '../server/platform/data-directory.ts';
import { sql } from '../server/platform/database/sql.ts';
import { startCli } from './support/cli.ts';
import { createTemporaryDirectory, startTestServer } from './support/server.ts';
import { isAnyProgramMissing, startRedis } from './support/services.ts';
import { buildPost, buildPosts, createLiveSourceClient } from './support/sources.ts';

const buildEntries = (from, to) => buildPosts(from, to).map((post) => JSON.stringify(post));

describe.skipIf(isAnyProgramMissing('redis-server'))('a Redis source', () => {
  let server, service, redis, sources;
  const buildConnection = (key, overrides) => ({
    kind: 'redis',
    url: service.url,
    key,
    ...overrides,
  });

  beforeAll(async () => {
    [server, service] = await Promise.all([startTestServer(), startRedis()]);
    redis = new Redis(service.url).on('error', () => {});
    sources = createLiveSourceClient(server);
  });
  afterAll(async () => {
    redis?.disconnect();
    await server?.stop();
    await service?.stop();
  });

  test('does not modify a list, and keeps its cursor when another consumer pops', async () => {
    await redis.rpush('a:items', buildEntries(0, 2500));
    const { id } = await sources.add(buildConnection('a:items'));
    expect(await redis.llen('a:items')).toBe(2500);
    await redis
      .multi()
      .ltrim('a:items', 1200, -1)
      .rpush('a:items', buildEntries(2500, 3700))
      .exec();
    await sources.waitUntilMatches(id, { counts: { read: 3700, new: 3700 } });
    await redis.lpush('a:items', buildEntries(3700, 3702));
    expect((await sources.applyAction(id, 'fetch')).counts).toMatchObject({
      read: 3702,
      new: 3702,
    });
  });

  test('drains only committed entries, and moves unreadable ones to the rejected list', async () => {
    const binary = Buffer.from([0x80, 0x04, 0x95]);
    await redis.rpush(
      'b:items',
      ...buildEntries(4000, 4005),
      binary,
      '{"text":"odd time","when":1709627400}',
    );
    // Without this table no batch can commit, as on a full disk.
    await server.app.store.run(sql`ALTER TABLE origins RENAME TO renamed`);
    const body = { name: 'drained', connection: buildConnection('b:items', { drain: true }) };
    const { id } = await server.api('POST /api/live-sources', { body });
    await sources.waitUntilMatches(id, { state: 'failing', counts: { read: 0 } });
    expect(await redis.llen('b:items')).toBe(7);

    await server.app.store.run(sql`ALTER TABLE renamed RENAME TO origins`);
    await sources.waitUntilMatches(id, { state: 'live', counts: { read: 7, new: 5, rejected: 2 } });
    expect(await redis.llen('b:items')).toBe(0);
    const rejectedEntries = await redis.lrangeBuffer('b:items:rejected', 0, -1);
    expect(rejectedEntries).toEqual([binary, Buffer.from('{"text":"odd time","when":1709627400}')]);

    const mappedBody = { ...body, mapping: { postedAt: 'when' } };
    await server.api('PUT /api/live-sources/:id', { params: { id }, body: mappedBody });
    await redis.rename('b:items:rejected', 'b:items');
    await sources.waitUntilMatches(id, { counts: { new: 6 } });
  });

  test('reads a stream of fields or of JSON, also after it is recreated', async () => {
    await redis.xadd('s', '9-1', ...Object.entries(buildPost(5000)).flat());
    const longIdEntry = '{"id":1764912345678901231,"text":"long","postedAt":1709627400}';
    await redis.xadd('s', '10-1', 'data', longIdEntry);
    const { id } = await sources.add(buildConnection('s'));
    await redis.multi().del('s').xadd('s', '1-1', 'data', buildEntries(5001, 5002)[0]).exec();
    await sources.waitUntilMatches(id, { counts: { read: 3, new: 3 } });
    expect((await sources.listPosts(id))[0].id).toBe('1764912345678901231');
  });

  test('rejects a key of another type', async () => {
    await redis.sadd('a:dupefilter', 'x');
    const body = { connection: buildConnection('a:dupefilter') };
    await expect(server.api('POST /api/live-sources/test', { body })).rejects.toMatchObject({
      field: 'connection.key',
    });
  });

  test('never exposes credentials, and never sends them to another URL', async () => {
    await redis.acl('SETUSER', 'collector', 'on', '>hunter2secret', '~*', '+@all');
    const url = service.url.replace('//', '//collector:hunter2secret@');
    const { id, name, connection, hasLogin } = await sources.add(buildConnection('none', { url }));
    expect([connection.url, hasLogin]).toEqual([service.url, true]);
    const updateConnection = (overrides) =>
      server.api('PUT /api/live-sources/:id', {
        params: { id },
        body: { name, connection: { ...connection, ...overrides } },
      });

    const otherHost = { url: service.url.replace('127.0.0.1', 'localhost') };
    await expect(updateConnection(otherHost)).rejects.toMatchObject({
      field: 'connection.password',
    });
    const body = { sourceId: id, connection: { ...connection, ...otherHost } };
    await expect(server.api('POST /api/live-sources/test', { body })).rejects.toThrow(
      'has changed',
    );

    await redis.acl('SETUSER', 'collector', 'resetpass', '>another');
    expect((await updateConnection({ key: 'other' })).hasLogin).toBe(true);
    const failing = await sources.waitUntilMatches(id, { state: 'failing' });
    expect(failing.lastError.words.en).toContain('The login is wrong');
    const outputs = [failing, await server.app.store.all(sql`FROM audit`)];
    expect(JSON.stringify(outputs)).not.toMatch(/hunter2secret|collector/);
    expect((await updateConnection({ ...otherHost, password: '' })).hasLogin).toBe(false);
  });

  test('reports an outage, and resumes after it', async () => {
    const { id } = await sources.add(buildConnection('c:items'));
    await service.kill();
    await sources.waitUntilMatches(id, { state: 'failing' });
    await service.restart();
    await redis.rpush('c:items', buildEntries(6000, 6003));
    await sources.waitUntilMatches(id, { state: 'live', counts: { new: 3 } });
  });

  test('stores each post once when the server is killed during a read', async () => {
    const env = { STANCEVANE_DATA: await createTemporaryDirectory(), PORT: '0' };
    await redis.rpush('kept', buildEntries(10_000, 14_000));
    await redis.rpush('drained', buildEntries(20_000, 24_000));
    const { child, closed } = startCli(['serve'], { env });
    try {
      await expect.poll(() => readServerAddress(env.STANCEVANE_DATA)).toBeDefined();
      const { url, token } = await readServerAddress(env.STANCEVANE_DATA);
      for (const connection of [
        buildConnection('kept'),
        buildConnection('drained', { drain: true }),
      ]) {
        const body = { name: connection.key, connection };
        await createTokenClient(url, token)('POST /api/live-sources', { body });
      }
      await expect.poll(() => redis.llen('drained'), { interval: 5 }).toBeLessThan(4000);
    } finally {
      child.kill('SIGKILL');
      await closed;
    }
    const restarted = await startTestServer({ env });
    for (const id of [1, 2]) {
      await createLiveSourceClient(restarted).waitUntilMatches(id, {
        state: 'live',
        counts: { read: 4000, new: 4000 },
      });
    }
    expect([await redis.llen('kept'), await redis.llen('drained')]).toEqual([4000, 0]);
    await restarted.stop();
    await rm(env.STANCEVANE_DATA, { recursive: true });
  });
});
