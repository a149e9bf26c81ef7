import { execFileSync } from 'node:child_process';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdtempDisposable, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Redis } from 'ioredis';
import { MongoClient } from 'mongodb';
import type { Client } from '../../../server/app/api-types.ts';
import { sumValues } from '../../../workers/algorithms/math/matrix.ts';
import { createSeededRandom } from '../../../workers/algorithms/math/random.ts';
import { locateModel } from '../../../workers/jobs/stance/locate.ts';
import { scoreRows } from '../../datasets.ts';
import { waitUntil } from '../../wait-until.ts';
import { type Cluster, startCluster } from './cluster.ts';

/** Longer than the broker's heartbeat timeout. */
const FROZEN_MS = 40_000;
const DISK_FULL_MS = 4000;

interface FaultContext {
  cluster: Cluster;
  worker: 'workerA' | 'workerB';
  /** Sends more posts, so that there is something to write. */
  sendPosts(): Promise<void>;
  /** A small file system that holds the data directory, and that may be filled. */
  smallDisk?: string;
}

/** Makes the server's writes fail, and returns a function that undoes it. */
async function fillDisk({ cluster, smallDisk }: FaultContext): Promise<() => unknown> {
  if (smallDisk) {
    const fillerFile = join(smallDisk, 'filler');
    await pipeline(createReadStream('/dev/zero'), createWriteStream(fillerFile)).catch(() => {});
    return () => rm(fillerFile);
  }
  // Without `smallDisk`, a file size limit makes the same writes fail.
  const setFileSizeLimit = (size: string) =>
    execFileSync('prlimit', [`--pid=${cluster.programs.server.pid}`, `--fsize=${size}:`]);
  setFileSizeLimit('0');
  return () => setFileSizeLimit('unlimited');
}

export const FAULTS: Record<string, (context: FaultContext) => Promise<unknown>> = {
  'kill -9 of the server': ({ cluster }) => cluster.killAndRestart('server'),
  'kill -9 of a worker': ({ cluster, worker }) => cluster.killAndRestart(worker),
  'restart of RabbitMQ': ({ cluster }) => cluster.rabbit.restart(),
  'restart of MongoDB': ({ cluster }) => cluster.mongo.restart(),
  'restart of Redis': ({ cluster }) => cluster.redis.restart(),
  async 'frozen worker'({ cluster, worker }) {
    const frozen = cluster.programs[worker];
    frozen.kill('SIGSTOP');
    setTimeout(FROZEN_MS, undefined, { ref: false }).then(() => frozen.kill('SIGCONT'));
  },
  ...(process.platform === 'linux' && {
    async 'full disk'(context: FaultContext) {
      const restoreDisk = await fillDisk(context);
      await context.sendPosts();
      await setTimeout(DISK_FULL_MS);
      await restoreDisk();
    },
  }),
};

export type Post = { id: string; text: string; postedAt: string };

interface FaultRun {
  posts: Post[];
  target: string;
  faults: number;
  seed: number;
  smallDisk?: string;
  log?(message: string): void;
}

const COLLECTION = { database: 'collector', collection: 'posts' };
const LIST = 'collector:items';

/** Half of the posts go to MongoDB, and half to a Redis list that the server drains. */
async function writePosts({ mongo, redis }: Cluster, posts: Post[]): Promise<void> {
  const [documents, entries] = [0, 1].map((half) => posts.filter((_, index) => index % 2 === half));
  if (documents?.length) {
    const client = new MongoClient(mongo.url, { journal: true });
    const collection = client.db(COLLECTION.database).collection(COLLECTION.collection);
    await collection.insertMany(structuredClone(documents));
    await client.close();
  }
  if (entries?.length) {
    const client = new Redis(redis.url);
    await client.rpush(LIST, ...entries.map((post) => JSON.stringify(post)));
    await client.quit();
  }
}

async function createLiveTopics(cluster: Cluster, target: string): Promise<number[]> {
  const api = await cluster.waitForApi();
  const topicIds = [];
  for (const connection of [
    { kind: 'mongodb', url: cluster.mongo.url, ...COLLECTION },
    { kind: 'redis', url: cluster.redis.url, key: LIST, drain: true },
  ] as const) {
    const name = connection.kind;
    const { id: sourceId } = await api('POST /api/live-sources', { body: { name, connection } });
    const body = { name, target, timeZone: 'UTC', rule: { kind: 'source', sourceId } } as const;
    topicIds.push((await api('POST /api/topics', { body })).id);
  }
  return topicIds;
}

async function fetchStoredPosts(api: Client, topicIds: number[]) {
  const stored = [];
  for (const id of topicIds) {
    for (let offset = 0, total = 1; offset < total; offset += 500) {
      const query = { offset, limit: 500 };
      const page = await api('GET /api/topics/:id/posts', { params: { id }, query });
      stored.push(...page.posts);
      total = page.total;
    }
  }
  return stored;
}

/** Every kind occurs once per round, in a seeded random order. */
function scheduleFaults(count: number, random: () => number): string[] {
  const kinds = Object.keys(FAULTS);
  return Array.from({ length: count }, (_, index) => ({
    kind: kinds[index % kinds.length] as string,
    sortKey: Math.floor(index / kinds.length) + random(),
  }))
    .sort((a, b) => a.sortKey - b.sortKey)
    .map(({ kind }) => kind);
}

/** Streams posts through a cluster while injecting faults, and counts the resulting errors. */
export async function runFaults(run: FaultRun) {
  const { posts, smallDisk, log } = run;
  const lines = await scoreRows(await locateModel(), posts, run.target);
  const expected = new Map<unknown, unknown>(lines.map((line) => [line.id, line.probabilities]));
  await using directory = await mkdtempDisposable(
    join(smallDisk ?? tmpdir(), 'stancevane-faults-'),
  );
  await using cluster = await startCluster(join(directory.path, 'data'));
  const random = createSeededRandom(run.seed);
  const unsentPosts = [...posts];
  const sendPosts = () =>
    writePosts(cluster, unsentPosts.splice(0, Math.ceil(posts.length / run.faults / 1.2)));
  const topicIds = await createLiveTopics(cluster, run.target);
  for (const [index, kind] of scheduleFaults(run.faults, random).entries()) {
    await sendPosts();
    await setTimeout(500 + 2500 * random());
    log?.(`${index + 1}. ${kind}`);
    const worker = random() < 0.5 ? 'workerA' : 'workerB';
    await FAULTS[kind]?.({ cluster, sendPosts, smallDisk, worker });
  }
  await writePosts(cluster, unsentPosts);

  const api = await cluster.waitForApi();
  await waitUntil('every post to be stored and scored', 120 + posts.length / 20, async () => {
    const { topics } = await api('GET /api/scoring');
    const counts = topics.flatMap((topic) => [
      topic.scored,
      topic.empty,
      topic.unreadable,
      topic.failed,
    ]);
    return sumValues(counts) >= posts.length;
  }).catch((error) => log?.(error.message));
  const stored = await fetchStoredPosts(api, topicIds);
  const distinct = new Set(stored.map(({ externalId }) => externalId)).size;
  const hasWrongScore = (post: (typeof stored)[number]) =>
    !isDeepStrictEqual(post.probabilities, expected.get(post.externalId));
  return {
    lost: posts.length - distinct,
    storedTwice: stored.length - distinct,
    wrongScores: stored.filter(hasWrongScore).length,
    crashed: Object.values(cluster.programs).filter((p) => p.exitCode !== null).length,
  };
}
