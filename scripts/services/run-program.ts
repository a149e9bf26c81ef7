import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';

const READY_TIMEOUT_MS = 150_000;

/** Its stdin closes however this process exits, so that no server is orphaned. */
const WATCHDOG_SCRIPT = `process.on('SIGINT', () => {}).stdin.resume().on('close', () => {
  process.kill(Number(process.argv[1]), 'SIGKILL');
})`;

export interface LaunchOptions {
  program: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
  /** Matches the program's output once it accepts connections. */
  ready: RegExp;
}

/** Starts a program and waits until it is ready. Returns a function that kills it by a signal. */
export async function runProgram({ program, args, env, ready }: LaunchOptions, cwd: string) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  await once(child, 'spawn');
  const watchdog = spawn(process.execPath, ['-e', WATCHDOG_SCRIPT, String(child.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const exited = once(child, 'exit').then(() => watchdog.kill('SIGKILL'));
  async function killProgram(signal: NodeJS.Signals): Promise<void> {
    child.kill(signal);
    await exited;
  }

  let output = '';
  const started = Promise.withResolvers<'ready'>();
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output = output.slice(-8000) + chunk;
      if (ready.test(output)) started.resolve('ready');
    });
  }
  const timeout = setTimeout(READY_TIMEOUT_MS, 'timeout', { ref: false });
  if ((await Promise.race([started.promise, exited, timeout])) === 'ready') return killProgram;
  await killProgram('SIGKILL');
  throw new Error(`${program} did not start:\n${output}`);
}
