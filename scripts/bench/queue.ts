/** Measures forecast latency under a backlog, and the server's maximum scoring throughput. */

import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Client } from '../../server/app/api-types.ts';
import { CLEAR_SCORE } from '../../server/corpus/operations/scores.ts';
import { sql } from '../../server/platform/database/sql.ts';
import { forkModule } from '../../workers/transports/fork-module.ts';
import { measureDuration, summarizeLatencies } from '../latency.ts';
import { startApp } from '../services/app.ts';
import { startRabbit } from '../services/start.ts';
import { waitUntil } from '../wait-until.ts';
import { seedDataDirectory } from './seed.ts';

const POST_COUNT = 1_000_000;
const BACKLOG = 100_000;
const GRANULARITIES = ['1h', '6h', '1d', '1w'];

await using directory = await mkdtempDisposable(join(tmpdir(), 'stancevane-bench-'));
await seedDataDirectory(directory.path, POST_COUNT);
const rabbit = await startRabbit();

/** Starts a server, and resets the scores of the first topic's `pending` oldest posts. */
async function startWithBacklog(amqpUrl: string, pending: number) {
  const server = await startApp({ STANCEVANE_DATA: directory.path, AMQP_URL: amqpUrl });
  await server.app.store.run(sql`
    UPDATE topic_posts SET status = 'pending', ${CLEAR_SCORE}
    WHERE topic_id = 1 AND post_id <= ${pending}`);
  server.app.events.emit('topics');
  return server;
}

const fetchPendingCount = async (api: Client) =>
  (await api('GET /api/scoring')).topics[0]?.pending ?? 0;
const waitForScoring = (api: Client, from: number) =>
  waitUntil('scoring to begin', 60, async () => (await fetchPendingCount(api)) < from);

async function measureForecastLatency(amqpUrl: string): Promise<string> {
  const { api, stop } = await startWithBacklog(amqpUrl, 1.1 * BACKLOG);
  await waitForScoring(api, 1.1 * BACKLOG - 200);
  const latencies = [];
  for (let round = 0; round < 40; round++) {
    const query = { every: GRANULARITIES[round % GRANULARITIES.length] };
    const latency = await measureDuration(async () => {
      const { outcome } = await api('GET /api/topics/:id/forecast', { params: { id: 1 }, query });
      if (outcome !== 'ok') throw new Error(`The forecast's outcome was ${outcome}.`);
    });
    latencies.push(latency);
    await setTimeout(200);
  }
  const pendingCount = await fetchPendingCount(api);
  await stop();
  const { 'p50 ms': median, 'p95 ms': p95 } = summarizeLatencies(latencies);
  return `median ${median} ms, p95 ${p95} ms, with ${pendingCount} posts pending`;
}

/** In distinct texts per second, because copies of a text share one score. */
async function measureMaxThroughput(): Promise<number> {
  const { api, app, stop } = await startWithBacklog(rabbit.url, POST_COUNT);
  const query = sql`SELECT count(DISTINCT words_hash) AS n FROM topic_posts WHERE status = 'pending'`;
  const countPendingTexts = async () => (await app.store.one<{ n: number }>(query)).n;
  const worker = forkModule('scripts/bench/queue/instant-worker', [rabbit.url, app.model.id]);
  await waitForScoring(api, POST_COUNT - 20_000);
  const [startTime, before] = [performance.now(), await countPendingTexts()];
  await setTimeout(20_000);
  const [endTime, after] = [performance.now(), await countPendingTexts()];
  await stop();
  worker.kill();
  return Math.round((before - after) / ((endTime - startTime) / 1000));
}

console.log(`Forecast, local pool: ${await measureForecastLatency('')}`);
process.env.AMQP_URL = rabbit.url;
process.env.STANCEVANE_LOG = 'error';
const worker = forkModule('server/cli/main', ['worker']);
console.log(`Forecast, RabbitMQ: ${await measureForecastLatency(rabbit.url)}`);
worker.kill('SIGKILL');
console.log(`With zero-latency workers: ${await measureMaxThroughput()} distinct texts per second`);
await rabbit.stop();
