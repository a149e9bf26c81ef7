/** Measures scoring throughput on the same posts: the paper's set-up, Transformers.js, and ours. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { STANCES } from '../../common/stances.ts';
import { loadSampleTopics } from '../../server/ingestion/sample/generate.ts';
import { readSettings } from '../../server/platform/settings.ts';
import { locateModel } from '../../workers/jobs/stance/locate.ts';
import { createLocalTransport } from '../../workers/transports/local.ts';
import { findProgram } from '../services/programs.ts';
import { startRabbit } from '../services/start.ts';
import {
  createPoolScorer,
  measureColdStart,
  measureWorkerMemory,
  startServerScorer,
} from './scoring/ours.ts';
import {
  createPaperScorer,
  preparePeers,
  type ScoreAll,
  startTransformersJs,
} from './scoring/peers.ts';

interface Workload {
  name: string;
  target: string;
  texts: string[];
}

const BATCH_SIZES = [1, 4, 8, 32];
/** The peers are slow, so they score an evenly spaced sample of the posts. */
const PEER_POST_COUNT = 128;

/** All texts are distinct, so no score is reused. */
function readWorkloads(data: string): Workload[] {
  const readTexts = (file: string, fits: (length: number) => boolean, count: number) => {
    const lines = readFileSync(join(data, 'posts', file), 'utf8')
      .trim()
      .split('\n');
    const texts = new Set(lines.map((line): string => JSON.parse(line).text));
    return [...texts].filter((text) => fits(text.length)).slice(0, count);
  };
  const short = [
    ...readTexts('en-airline.jsonl', (length) => length > 20, 1500),
    ...readTexts('zh-weibo-checked.jsonl', (length) => length > 10 && length < 60, 1500),
  ];
  const long = readTexts('zh-taptap-game.jsonl', (length) => length > 150, 1000);
  return [
    { name: 'short', target: 'the service', texts: short },
    { name: 'long', target: '元气骑士', texts: long },
  ];
}

async function createSyntheticWorkloads(): Promise<Workload[]> {
  console.error('No data directory was given, so the posts are synthetic.');
  const pool = (await loadSampleTopics()).flatMap((topic) =>
    STANCES.flatMap((stance) => topic[stance]),
  );
  const createPost = (index: number, sentences: number) =>
    `${[...pool, ...pool]
      .slice(index % pool.length)
      .slice(0, sentences)
      .join(' ')} ${index}`;
  const createPosts = (count: number, sentences: number) =>
    Array.from({ length: count }, (_, index) => createPost(index, sentences));
  return [
    { name: 'short', target: 'the new rule', texts: createPosts(3000, 1) },
    { name: 'long', target: 'the new rule', texts: createPosts(1000, 8) },
  ];
}

const [data] = process.argv.slice(2);
const workloads = data ? readWorkloads(data) : await createSyntheticWorkloads();
const rates: Record<string, Record<string, number>> = {};

async function measureThroughput(
  name: string,
  scoreAll: ScoreAll,
  maxPosts = Number.POSITIVE_INFINITY,
) {
  console.error(`Measuring ${name}…`);
  await scoreAll(
    'warming up',
    Array.from({ length: maxPosts > PEER_POST_COUNT ? 256 : 8 }, (_, index) => `post ${index}`),
  );
  rates[name] = {};
  for (const workload of workloads) {
    const stride = Math.ceil(workload.texts.length / maxPosts) || 1;
    const texts = workload.texts.filter((_, index) => index % stride === 0);
    const startTime = performance.now();
    await scoreAll(workload.target, texts);
    rates[name][workload.name] = Number(
      (texts.length / ((performance.now() - startTime) / 1000)).toFixed(1),
    );
  }
}

preparePeers();
const pool = createLocalTransport(await locateModel(), readSettings().workers);
await measureThroughput('ours, bare', createPoolScorer(pool));
const memory = measureWorkerMemory();
await pool.close();

const rabbit = findProgram('rabbitmq-server') ? await startRabbit() : undefined;
if (!rabbit) console.error('RabbitMQ is skipped: `npm test` installs it where it can.');
for (const amqpUrl of rabbit ? ['', rabbit.url] : ['']) {
  const server = await startServerScorer(amqpUrl);
  await measureThroughput(`ours, server, ${amqpUrl ? 'RabbitMQ' : 'local pool'}`, server.scoreAll);
  await server.close();
}
await rabbit?.stop();
const coldSeconds = [measureColdStart(), measureColdStart(), measureColdStart()].sort(
  (a, b) => a - b,
)[1];

await measureThroughput("the paper's set-up", await createPaperScorer(), PEER_POST_COUNT);
const peer = startTransformersJs();
for (const size of BATCH_SIZES) {
  await measureThroughput(
    `Transformers.js, batches of ${size}`,
    peer.createBatchScorer(size),
    PEER_POST_COUNT,
  );
}
peer.close();

console.log('Posts a second');
console.table(rates);
console.log(`Memory per scoring worker: ${memory} MB`);
console.log(`One post from a cold CLI: ${coldSeconds?.toFixed(2)} s (median of 3)`);
