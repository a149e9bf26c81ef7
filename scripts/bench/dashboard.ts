/**
 * Measures a real server process through HTTP, on a seeded store.
 * Usage: dashboard.ts [posts] [queries] [exports] [load] [--only PATTERN]
 */

import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { resolvePackagePath } from '../../common/package-root.ts';
import { connectToRunningServer } from '../../server/cli/api-client.ts';
import { runProgram } from '../services/run-program.ts';
import { labelSample, measureExports, measureLoad, measureQueries } from './dashboard/measures.ts';
import { seedDataDirectory } from './seed.ts';

const mode = z.enum(['queries', 'exports', 'load']);
const { values, positionals } = parseArgs({
  options: { only: { type: 'string' } },
  allowPositionals: true,
});
const size = Number(positionals[0]) ? positionals.shift() : 1_000_000;
const postCount = z.coerce.number().int().min(10_000).parse(size);
const modes = positionals.length ? z.array(mode).parse(positionals) : mode.options;

await using directory = await mkdtempDisposable(join(tmpdir(), 'stancevane-bench-'));
console.error('Seeding…');
await seedDataDirectory(directory.path, postCount);
const env = { PORT: '0', HOST: '127.0.0.1', AMQP_URL: '', STANCEVANE_DATA: directory.path };
const args = ['server/cli/main.ts', 'serve'];
const launch = { program: process.execPath, args, env, ready: /is at http/ };
const killServer = await runProgram(launch, resolvePackagePath('.'));
try {
  const api = await connectToRunningServer(directory.path);
  if (!api) throw new Error('The server does not respond.');
  await labelSample(api);
  console.log(`${postCount} scored posts`);
  if (modes.includes('queries')) await measureQueries(api, new RegExp(values.only ?? '.'));
  if (modes.includes('exports')) await measureExports(api);
  if (modes.includes('load')) await measureLoad(api);
} finally {
  await killServer('SIGTERM');
}
