/**
 * Installs the package outside the checkout and uses it, as a new user would.
 * `npm run check-package` takes `npm pack`'s tarball; `npm run check-package git`, the last commit.
 */

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposableSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { resolvePackagePath } from '../common/package-root.ts';
import { createTokenClient } from '../server/cli/api-client.ts';
import { readServerAddress } from '../server/platform/data-directory.ts';
import { waitUntil } from './wait-until.ts';

const EXCLUDED_FILES = /\.test\.|\.tsx?$|\.py$|recipe|\.env/;
const TEXTS = ['I love the new trams, best idea in years', '有轨电车太差了，坚决反对'];

using temporary = mkdtempDisposableSync(join(tmpdir(), 'stancevane-package-'));
const directory = temporary.path;
const dataDirectory = join(directory, 'data');
const installed = join(directory, 'node_modules/stancevane');
const bin = join(installed, 'bin/stancevane.js');

// The settings that `npm run` hands down are this checkout's, and a user has none of them.
const userEnvironment = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(?!config_(registry|cache|.*ca))|STANCEVANE_|AMQP_|ONNXRUNTIME_)/.test(name),
);
const env = { ...Object.fromEntries(userEnvironment), PORT: '0', STANCEVANE_DATA: dataDirectory };

function runNode(args: string[], cwd = directory): string {
  return execFileSync(process.execPath, args, { cwd, env, encoding: 'utf8' });
}

function installPackage(): void {
  const npm = (args: string[], cwd?: string) =>
    runNode([String(process.env.npm_execpath), ...args, '--loglevel=error'], cwd).trim();
  const from = process.argv.includes('git')
    ? `git+${pathToFileURL(resolvePackagePath('.'))}`
    : `./${npm(['pack', '--pack-destination', directory], resolvePackagePath('.')).split('\n').at(-1)}`;
  writeFileSync(join(directory, 'package.json'), '{}');
  npm(['install', from]);
  const files = readdirSync(installed, { recursive: true, encoding: 'utf8' });
  const unexpectedFiles = files.filter(
    (file) => !file.startsWith('node_modules') && EXCLUDED_FILES.test(file),
  );
  assert.deepEqual(unexpectedFiles, []);
}

function checkAnalyze(): void {
  const posts = Array.from({ length: 20 }, (_, index) => ({
    id: index,
    text: TEXTS[index % 2],
    postedAt: new Date(Date.UTC(2024, 0, 1 + index / 2, 12)),
  }));
  writeFileSync(
    join(directory, 'posts.jsonl'),
    posts.map((post) => JSON.stringify(post)).join('\n'),
  );
  const { history, forecast } = JSON.parse(
    runNode([bin, 'analyze', 'posts.jsonl', '--target', 'trams', '--every', '1d', '--json']),
  );
  assert.equal(history.length, 10);
  assert.equal(history[0].favor + history[0].neutral + history[0].against, 2);
  assert.equal(forecast.length, 2);
}

async function checkServe(): Promise<void> {
  const server = spawn(process.execPath, [bin, 'serve'], {
    cwd: directory,
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(server, 'exit');
  try {
    const { url, token } = await waitUntil('the server', 120, () =>
      readServerAddress(dataDirectory),
    );
    const script = (await (await fetch(url)).text()).match(/\/assets\/[^"]+\.js/);
    assert.equal((await fetch(`${url}${script}`)).status, 200);

    const api = createTokenClient(url, token);
    await api('POST /api/sample', { body: {} });
    await waitUntil('a scored sample post', 120, async () =>
      (await api('GET /api/scoring')).topics.some(({ scored }) => scored),
    );
  } finally {
    server.kill();
    await exited;
  }
}

for (const step of [installPackage, checkAnalyze, checkServe]) {
  await step();
  console.log(`ok ${step.name}`);
}
