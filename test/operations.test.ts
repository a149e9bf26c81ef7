import { readFile } from 'node:fs/promises';
import { Validator } from '@seriousme/openapi-schema-validator';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { resolvePackagePath } from '../common/package-root.ts';
import { describeApi } from '../server/app/openapi/describe-api.ts';
import { startTestServer } from './support/server.ts';

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

describe('metrics', () => {
  const scrapeMetrics = async () => (await server.getClient('analyst')('GET /metrics')).text();

  test('require a token', async () => {
    expect((await fetch(`${server.url}/metrics`)).status).toBe(401);
  });

  test('count posts and requests, and contain no topic name or search text', async () => {
    const buildPost = (id) => ({ id, text: `Trams ${id}`, postedAt: '2024-05-01T00:00:00Z' });
    const topic = await server.addScoredTopic(
      ['first', 'second', 'first'].map((id) => ({ ...buildPost(id), stance: 'favor' })),
      { name: 'Secret merger' },
    );
    await server.waitUntilScored();
    const params = { id: topic.id };
    await server.api('GET /api/topics/:id/posts', { params, query: { text: 'secret' } });

    const text = await scrapeMetrics();
    const source = `source="${topic.rule.sourceId}"`;
    expect(text.split('\n')).toEqual(
      expect.arrayContaining([
        'stancevane_posts 2',
        `stancevane_topic_posts{topic="${topic.id}",status="scored"} 2`,
        `stancevane_topic_posts{topic="${topic.id}",status="pending"} 0`,
        `stancevane_source_rows{${source},outcome="duplicate"} 1`,
        `stancevane_source_newest_post_seconds{${source}} 1714521600`,
        'stancevane_worker_slots 1',
        'stancevane_http_request_duration_seconds_count' +
          '{method="GET",route="/api/topics/:id/posts",status="200"} 1',
      ]),
    );
    expect(text).toContain('process_resident_memory_bytes');
    expect(text).not.toMatch(/secret/i);

    await server.api('DELETE /api/topics/:id', { params });
    expect(await scrapeMetrics()).not.toContain('stancevane_topic_posts{');
  });
});

describe('the OpenAPI document', () => {
  test('is valid, and has every route with its role and path parameters', async () => {
    const document = await server.getClient('analyst')('GET /api/openapi.json');
    expect(await new Validator().validate(document)).toEqual({ valid: true });

    const operationIds = new Set();
    for (const [endpoint, route] of Object.entries(server.routes)) {
      const [method, path] = endpoint.split(' ');
      const operation = document.paths[path.replace(/:(\w+)/g, '{$1}')][method.toLowerCase()];
      const pathParameters = operation.parameters.filter((parameter) => parameter.in === 'path');
      expect(operation['x-role']).toBe(route.role);
      expect(pathParameters.map(({ name }) => `:${name}`).sort()).toEqual(
        path.match(/:\w+/g)?.sort() ?? [],
      );
      operationIds.add(operation.operationId);
    }
    expect(operationIds.size).toBe(Object.keys(server.routes).length);
  });

  test('describes the serialized form of timestamps and list parameters', async () => {
    const { paths } = await server.api('GET /api/openapi.json');
    const { schema } = paths['/api/tokens'].get.responses[200].content['application/json'];
    expect(schema.items.properties.createdAt).toMatchObject({ format: 'date-time' });
    expect(paths['/api/topics/{id}/posts'].get.parameters).toContainEqual(
      expect.objectContaining({ name: 'sources', required: false, explode: false }),
    );
  });

  test("resolves a recursive schema's references", async () => {
    const response = z.object({ record: z.json() });
    const document = describeApi({ 'GET /api/rows': { role: 'admin', summary: 'Rows', response } });
    expect(await new Validator().validate(document)).toEqual({ valid: true });
  });
});

describe('the lock file', () => {
  const lockFile = readFile(resolvePackagePath('package-lock.json'), 'utf8').then(JSON.parse);

  test('names no registry', async () => {
    expect(Object.values((await lockFile).packages).filter(({ resolved }) => resolved)).toEqual([]);
  });
});
