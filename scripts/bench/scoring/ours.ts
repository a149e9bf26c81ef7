import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { resolvePackagePath } from '../../../common/package-root.ts';
import { startServer } from '../../../server/app/start-server.ts';
import { createTopic, deleteTopic } from '../../../server/app/topics/change-topics.ts';
import { importFile } from '../../../server/ingestion/imports/import-file.ts';
import { readSettings } from '../../../server/platform/settings.ts';
import { countByStatus } from '../../../server/scoring/progress.ts';
import { PAIRS_PER_JOB, type Transport } from '../../../workers/jobs/contract.ts';
import type { ScoreAll } from './peers.ts';

const BIN = resolvePackagePath('bin/stancevane.js');
const ACTOR = { name: 'benchmark' };

/** Scores on the worker pool directly, with no server and no store. */
export function createPoolScorer(jobs: Transport): ScoreAll {
  return async (target, texts) => {
    const pairs = texts.map((text) => ({ target, text }));
    const batches = [];
    while (pairs.length) batches.push(pairs.splice(0, PAIRS_PER_JOB));
    await Promise.all(
      batches.map((batch) => jobs.run('stance', { pairs: batch }, new AbortController().signal)),
    );
  };
}

/** Returns the largest resident set size among this process's scoring workers, in MB. */
export function measureWorkerMemory(): number {
  const sizes = execFileSync('ps', ['-axo', 'ppid=,rss=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([parent, ...rest]) => Number(parent) === process.pid && /child/.test(rest.join()))
    .map(([, size]) => Number(size));
  return Math.round(Math.max(...sizes) / 1024);
}

export function measureColdStart(): number {
  const startTime = performance.now();
  execFileSync(process.execPath, [BIN, 'score', '-', '--target', 'trams'], {
    input: '{"text":"The new trams are wonderful."}',
  });
  return (performance.now() - startTime) / 1000;
}

/** `scoreAll` imports a file, and resolves when its last score is stored. */
export async function startServerScorer(amqpUrl = '') {
  const directory = await mkdtemp(join(tmpdir(), 'stancevane-bench-'));
  const env = { PORT: '0', STANCEVANE_DATA: directory, STANCEVANE_LOG: 'error', AMQP_URL: amqpUrl };
  const { app, stop } = await startServer(readSettings(env));
  const worker = amqpUrl
    ? spawn(process.execPath, [BIN, 'worker'], {
        env: { ...process.env, ...env },
        stdio: 'inherit',
      })
    : undefined;
  while (!app.jobs.listWorkers().length) await setTimeout(100);

  const scoreAll: ScoreAll = async (target, texts) => {
    const file = join(directory, 'posts.jsonl');
    const rows = texts.map((text, index) => ({
      text,
      postedAt: new Date(Date.now() - 1000 * index),
    }));
    await writeFile(file, rows.map((row) => JSON.stringify(row)).join('\n'));
    const { sourceId } = await importFile(app, file, { name: 'benchmark' });
    const rule = { kind: 'source', sourceId } as const;
    const { id } = await createTopic(app, ACTOR, { name: target, target, timeZone: 'UTC', rule });
    while ((await countByStatus(app.store))[0]?.pending) await once(app.events, 'scores');
    await deleteTopic(app, ACTOR, id);
  };
  async function close(): Promise<void> {
    await stop();
    if (worker?.kill()) await once(worker, 'exit');
    await rm(directory, { recursive: true });
  }
  return { scoreAll, close };
}
