/**
 * Uploads and imports synthetic posts into a real server process, at a tenth of the size and then
 * in full, while an analyst reads a trend. Nothing is scored.
 * Usage: import.ts [posts] [jsonl|csv]
 */

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, openAsBlob } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import { STANCES } from '../../common/stances.ts';
import { DAY_MS } from '../../common/time.ts';
import type { Client } from '../../server/app/api-types.ts';
import { createTokenClient } from '../../server/cli/api-client.ts';
import { loadSampleTopics } from '../../server/ingestion/sample/generate.ts';
import { createSeededRandom } from '../../workers/algorithms/math/random.ts';
import { measureDuration, summarizeLatencies } from '../latency.ts';
import { startApp } from '../services/app.ts';
import { seedDataDirectory } from './seed.ts';

const SCORED_POSTS = 20_000;

/** Half in each language. A fifth are replies, a tenth reposts, and 5% are duplicates. */
async function* generateFile(posts: number, container: string): AsyncGenerator<string> {
  const random = createSeededRandom(4);
  const randomInteger = (limit: number) => Math.floor(random() * limit);
  const topics = await loadSampleTopics();
  const samples = topics.map((topic) => STANCES.flatMap((stance) => topic[stance]));
  const formatId = (number: number) => `17648${String(7 * number + 1).padStart(14, '0')}`;
  const start = Date.UTC(2024, 0, 1);
  function createRecord(number: number) {
    const sentences = samples[number % samples.length] ?? [];
    const sentence = sentences[(number * 7) % sentences.length];
    const separator = number % 10 ? ' ' : `//@user${number % 999}:`;
    const time = new Date(start + (number / posts) * 90 * DAY_MS).toISOString();
    return {
      id: formatId(number),
      text: `${sentence} ${number}${separator}${sentences[(number >> 1) % sentences.length]}`,
      author: `user${(number * 7919) % (posts / 5)}`,
      created_at: time.slice(0, 19).replace('T', ' '),
      likes: randomInteger(50) ? String(randomInteger(500)) : '1.2万',
      reposts: randomInteger(20),
      reply_to: number % 5 === 1 ? formatId(randomInteger(number)) : '',
      keyword: `keyword ${randomInteger(8)}`,
    };
  }
  for (let first = 0; first < posts; first += 1000) {
    const records = Array.from({ length: 1000 }, (_, index) => createRecord(first + index));
    records.push(...Array.from({ length: 50 }, () => createRecord(randomInteger(first + 1000))));
    yield container === 'csv'
      ? stringify(records, { header: first === 0 })
      : records.map((record) => `${JSON.stringify(record)}\n`).join('');
  }
}

async function measureImport(api: Client, file: string) {
  const rule = { kind: 'keywords', query: 'bus OR charge OR 工作' } as const;
  await api('POST /api/topics', { body: { name: 'New', target: 'New', timeZone: 'UTC', rule } });
  const startTime = performance.now();
  const upload = await api('POST /api/uploads', { upload: (await openAsBlob(file)) as Blob });
  const body = { uploadId: upload.id, timeZone: 'Asia/Shanghai' };
  let status = await api('POST /api/imports', { body });
  const fetchTrend = () => api('GET /api/topics/:id/trend', { params: { id: 1 } });
  const latencies: number[] = [];
  while (status.state === 'running') {
    latencies.push(await measureDuration(fetchTrend));
    await setTimeout(250);
    status = await api('GET /api/imports/:id', { params: { id: status.id } });
  }
  if (status.failure || status.rejected)
    throw new Error(status.failure?.en ?? 'Rows were rejected.');
  const seconds = (performance.now() - startTime) / 1000;
  return {
    posts: status.new,
    duplicates: status.duplicate,
    seconds: Number(seconds.toFixed(1)),
    'posts/s': Math.round(status.new / seconds),
    'trend p95 ms': summarizeLatencies(latencies)['p95 ms'],
  };
}

async function measureServer(posts: number, container: string) {
  await using directory = await mkdtempDisposable(join(tmpdir(), 'stancevane-bench-'));
  const file = join(directory.path, `posts.${container}`);
  await pipeline(generateFile(posts, container), createWriteStream(file));
  await seedDataDirectory(directory.path, SCORED_POSTS);
  using server = fork(import.meta.filename, ['serve', directory.path]);
  const [{ url, token }] = await once(server, 'message');
  const result = await measureImport(createTokenClient(url, token), file);
  server.send('stop');
  const [{ peakMb }] = await once(server, 'message');
  return { ...result, 'server peak MB': peakMb };
}

async function runServer(directory: string): Promise<void> {
  const { app, url, stop } = await startApp({ STANCEVANE_DATA: directory }, { background: false });
  process.send?.({ url, token: app.secrets.commandLine });
  await once(process, 'message');
  await stop();
  process.send?.({ peakMb: Math.round(process.resourceUsage().maxRSS / 1024) });
}

const args = process.argv.slice(2);
if (args[0] === 'serve' && args[1]) await runServer(args[1]);
else {
  const posts = Number(args.find(Number) ?? 1_000_000);
  const container = args.includes('csv') ? 'csv' : 'jsonl';
  const tenth = await measureServer(posts / 10, container);
  const full = await measureServer(posts, container);
  console.table([tenth, full]);
  const ratio = full.seconds / tenth.seconds;
  console.log(`Ten times the input took ${ratio.toFixed(1)} times as long.`);
}
