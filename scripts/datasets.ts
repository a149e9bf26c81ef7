/** Reads, scores and caches the data sets of the evaluations. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSettings } from '../server/platform/settings.ts';
import { scoreFile } from '../server/scoring/score-file.ts';
import type { StanceModel } from '../workers/jobs/stance/locate.ts';
import { createLocalTransport } from '../workers/transports/local.ts';

export function readPosts<Post>(dataDirectory: string, name: string): Post[] {
  const text = readFileSync(join(dataDirectory, 'posts', `${name}.jsonl`), 'utf8').trim();
  return text.split('\n').map((line) => JSON.parse(line));
}

/** Returns the lines that `stancevane score` prints for `rows`. */
export async function scoreRows(model: StanceModel, rows: object[], target?: string) {
  await using directory = await mkdtempDisposable(join(tmpdir(), 'stancevane-rows-'));
  const file = join(directory.path, 'rows.jsonl');
  writeFileSync(file, rows.map((row) => JSON.stringify(row)).join('\n'));
  await using jobs = createLocalTransport(model, readSettings().workers);
  return (await Array.fromAsync(scoreFile(jobs, file, target))).flat();
}

/** Caches the result of `compute` as JSON in the temporary directory. */
export async function cacheResult<Result>(key: string, compute: () => Promise<Result>) {
  const file = join(tmpdir(), `stancevane-${key}.json`);
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(await compute()));
  return JSON.parse(readFileSync(file, 'utf8')) as Result;
}
