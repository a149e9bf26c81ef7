import { setTimeout } from 'node:timers/promises';
import { STANCES } from '../../../common/stances.ts';
import type { Client } from '../../../server/app/api-types.ts';
import { createRange } from '../../../workers/algorithms/math/matrix.ts';
import { createSeededRandom } from '../../../workers/algorithms/math/random.ts';
import { measureDuration, summarizeLatencies } from '../../latency.ts';
import { createRequests, type Request } from './requests.ts';

const CALLS_PER_QUERY = 60;
const [ANALYST_COUNT, REQUEST_INTERVAL_MS, ROUND_COUNT] = [50, 5000, 12];

/** Labels a sample of the largest topic, so that the corrected shares are computed. */
export async function labelSample(api: Client): Promise<void> {
  const params = { id: 1 };
  await api('POST /api/topics/:id/sample', { params, body: { size: 200 } });
  for (let remaining = 150; remaining > 0;) {
    for (const { id } of await api('GET /api/topics/:id/sample', { params })) {
      const stance = STANCES[Math.abs(remaining--) % 3] ?? 'favor';
      const body = { stance, kind: 'sample' } as const;
      await api('PUT /api/topics/:id/labels/:postId', { params: { ...params, postId: id }, body });
    }
  }
}

/** One request at a time. The first call of each query is timed too. */
export async function measureQueries(api: Client, only: RegExp): Promise<void> {
  const results: Record<string, object> = {};
  for (const name of Object.keys(createRequests(api, Math.random))) {
    if (!only.test(name)) continue;
    const request = createRequests(api, createSeededRandom(1))[name] as Request;
    const latencies: number[] = [];
    console.error(`Measuring ${name}…`);
    while (latencies.length < CALLS_PER_QUERY) latencies.push(await measureDuration(request));
    results[name] = summarizeLatencies(latencies);
  }
  console.table(results);
}

async function fetchResidentMb(api: Client): Promise<number> {
  const metrics = await (await api('GET /metrics')).text();
  return Math.round(Number(metrics.match(/^process_resident_memory_bytes (\d+)/m)?.[1]) / 2 ** 20);
}

/** The server's memory while it exports a tenth of the posts, and then all of them. */
export async function measureExports(api: Client): Promise<void> {
  const results: Record<string, object> = {};
  for (const format of ['csv', 'xlsx', 'jsonl'] as const) {
    for (const id of [2, 1]) {
      const { total } = await api('GET /api/topics/:id/posts', { params: { id } });
      const memory = [await fetchResidentMb(api)];
      let [bytes, sampledAt] = [0, 0];
      const ms = await measureDuration(async () => {
        const input = { params: { id }, query: { format } };
        const { body } = await api('GET /api/topics/:id/posts/export', input);
        for await (const chunk of body as unknown as AsyncIterable<Uint8Array>) {
          bytes += chunk.length;
          if (performance.now() - sampledAt < 500) continue;
          memory.push(await fetchResidentMb(api));
          sampledAt = performance.now();
        }
      });
      results[`${format}, ${total} rows`] = {
        seconds: Math.round(ms / 1000),
        'file MB': Math.round(bytes / 2 ** 20),
        'server MB before': memory[0],
        'peak, first half': Math.max(...memory.slice(0, memory.length / 2 + 1)),
        'peak, second half': Math.max(...memory.slice(memory.length / 2)),
      };
    }
  }
  console.table(results);
}

/** An open-loop test: requests are sent on schedule, without waiting for earlier responses. */
export async function measureLoad(api: Client): Promise<void> {
  const fetchPendingCount = async () =>
    (await api('GET /api/scoring')).topics.reduce((sum, topic) => sum + topic.pending, 0);
  await api('POST /api/topics/:id/scoring', { params: { id: 2 }, body: { action: 'rescore' } });
  const backlog = await fetchPendingCount();
  while ((await fetchPendingCount()) === backlog) await setTimeout(500);

  const random = createSeededRandom(2);
  const requests = Object.values(createRequests(api, random));
  const phases = Array.from({ length: ANALYST_COUNT }, () => random() * REQUEST_INTERVAL_MS);
  const before = await fetchPendingCount();
  const delays = createRange(ROUND_COUNT).flatMap((round) =>
    phases.map((phase) => phase + round * REQUEST_INTERVAL_MS),
  );
  const results = await Promise.allSettled(
    delays.map(async (delay) => {
      await setTimeout(delay);
      return measureDuration(requests[Math.floor(random() * requests.length)] as Request);
    }),
  );
  const remaining = await fetchPendingCount();
  const times = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  for (const result of results) if (result.status === 'rejected') console.error(result.reason);
  console.table({
    [`${ANALYST_COUNT} analysts`]: {
      requests: results.length,
      errors: results.length - times.length,
      ...summarizeLatencies(times),
      'posts scored meanwhile': before - remaining,
      'still pending': remaining,
    },
  });
}
