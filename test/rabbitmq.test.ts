import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { createLogger } from '../server/platform/logger.ts';
import { createLocalTransport } from '../workers/transports/local.ts';
import { serveJobs } from '../workers/transports/rabbitmq-worker.ts';
import { startCli } from './support/cli.ts';
import { startTestServer } from './support/server.ts';
import { isAnyProgramMissing, startRabbit } from './support/services.ts';

describe.skipIf(isAnyProgramMissing('rabbitmq-server'))('over RabbitMQ', () => {
  let rabbit, server, worker;
  const listWorkers = async () => (await server.api('GET /api/workers')).workers;
  const createTimeoutSignal = () => AbortSignal.timeout(60_000);

  beforeAll(async () => {
    rabbit = await startRabbit();
    server = await startTestServer({ env: { AMQP_URL: rabbit.url } });
    worker = startCli(['worker'], { env: { AMQP_URL: rabbit.url } });
    await vi.waitUntil(async () => (await listWorkers()).length, {
      timeout: 60_000,
      interval: 200,
    });
  });
  afterAll(async () => {
    worker?.child.kill('SIGKILL');
    await server?.stop();
    await rabbit?.stop();
  });

  test('results are identical to those of the local pool', async () => {
    const local = createLocalTransport(server.app.model, 1);
    const pairs = ['Trams are great', '电车太吵了', 'It opens in May'].map((text) => ({
      target: 'trams',
      text,
    }));
    const history = Array.from({ length: 30 }, (_, index) => ({
      favor: 20 + index,
      neutral: 9,
      against: 40 - (index % 7),
    }));
    for (const [kind, input] of [
      ['stance', { pairs }],
      ['forecast', { history }],
    ]) {
      expect(await server.app.jobs.run(kind, input, createTimeoutSignal())).toEqual(
        await local.run(kind, input, createTimeoutSignal()),
      );
    }
    await local.close();
  });

  test('a job that throws does not affect the next job', async () => {
    await expect(
      server.app.jobs.run('stance', { pairs: null }, createTimeoutSignal()),
    ).rejects.toThrow(/iterable/);
    expect(await server.app.jobs.run('stance', { pairs: [] }, createTimeoutSignal())).toEqual({
      predictions: [],
    });
  });

  test('a worker with a different model is refused, and receives no stance jobs', async () => {
    const controller = new AbortController();
    const receivedKinds = [];
    const runJob = async (kind) => receivedKinds.push(kind);
    const mismatchedWorker = serveJobs({
      url: rabbit.url,
      modelId: 'other@1',
      slots: 4,
      run: runJob,
      log: createLogger('silent'),
      shutdownSignal: controller.signal,
    });
    await expect
      .poll(listWorkers)
      .toContainEqual(expect.objectContaining({ model: 'other@1', refused: true }));
    await server.addScoredTopic(
      Array.from({ length: 100 }, (_, index) => ({
        id: `r-${index}`,
        text: `Tram ${index} is late`,
        postedAt: '2024-03-05T08:00:00Z',
      })),
    );
    await server.waitUntilScored();
    expect(receivedKinds).not.toContain('stance');
    controller.abort();
    await mismatchedWorker;
  });

  test('a worker drains on SIGTERM and deregisters', async () => {
    worker.child.kill('SIGTERM');
    expect(await worker.closed).toBe(0);
    await expect.poll(listWorkers).toEqual([]);
  });
});
