/** A whole installation on loopback: the server, two workers, RabbitMQ, MongoDB and Redis. */

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolvePackagePath } from '../../../common/package-root.ts';
import { connectToRunningServer } from '../../../server/cli/api-client.ts';
import { startMongo, startRabbit, startRedis } from '../../services/start.ts';
import { waitUntil } from '../../wait-until.ts';

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

export async function startCluster(dataDirectory: string) {
  const [rabbit, mongo, redis] = await Promise.all([startRabbit(), startMongo(), startRedis()]);
  const env = {
    ...process.env,
    PORT: '0',
    AMQP_URL: rabbit.url,
    STANCEVANE_DATA: dataDirectory,
    STANCEVANE_WORKERS: '1',
    STANCEVANE_LOG: process.env.STANCEVANE_LOG ?? 'silent',
  };
  const startCommand = (command: string) =>
    spawn(process.execPath, ['server/cli/main.ts', command], {
      cwd: resolvePackagePath('.'),
      env,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  const programs = {
    server: startCommand('serve'),
    workerA: startCommand('worker'),
    workerB: startCommand('worker'),
  };

  async function killProcess(child: ChildProcess): Promise<void> {
    if (child.exitCode !== null || child.signalCode) throw new Error('A process crashed.');
    child.kill('SIGKILL');
    await once(child, 'exit');
  }

  const waitForApi = () =>
    waitUntil('the server', 120, () => connectToRunningServer(dataDirectory));

  return {
    rabbit,
    mongo,
    redis,
    programs,
    waitForApi,
    /** Restarting a killed process is the only recovery that the run performs. */
    async killAndRestart(name: keyof typeof programs): Promise<void> {
      await killProcess(programs[name]);
      programs[name] = startCommand(name === 'server' ? 'serve' : 'worker');
      await waitForApi();
    },
    async [Symbol.asyncDispose](): Promise<void> {
      await Promise.allSettled(Object.values(programs).map(killProcess));
      await Promise.all([rabbit.stop(), mongo.stop(), redis.stop()]);
    },
  };
}
