import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolvePackagePath } from '../../common/package-root.ts';

/** Runs the CLI from source. `output` accumulates its output; `closed` resolves to its exit code. */
export function startCli(args, { env = {}, input = '' } = {}) {
  const child = spawn(process.execPath, ['server/cli/main.ts', ...args], {
    cwd: resolvePackagePath('.'),
    env: { ...process.env, AMQP_URL: '', STANCEVANE_WORKERS: '1', ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  return { child, output, closed: once(child, 'close').then(([code]) => code) };
}

/** Runs the CLI until it exits. */
export async function runCli(args, options) {
  const { output, closed } = startCli(args, options);
  const code = await closed;
  return { code, ...output };
}

export const toJsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export const fromJsonLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
