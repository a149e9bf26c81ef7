import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import getPort, { portNumbers } from 'get-port';
import { findOrInstallServer, getInstallHint, type Server } from './programs.ts';
import { type LaunchOptions, runProgram } from './run-program.ts';

const HOST = '127.0.0.1';

/** A real server on loopback, with its data in a temporary directory. */
export interface Service {
  url: string;
  /** Sends SIGKILL, and keeps the data for `restart`. */
  kill(): Promise<void>;
  /** Shuts it down cleanly if it runs, and starts it on the same port with the same data. */
  restart(): Promise<void>;
  /** Kills it and deletes its data. */
  stop(): Promise<void>;
}

/**
 * Picks a port below the ephemeral range, so that no outgoing connection or `listen(0)` takes it
 * while the server is down. The random offset avoids collisions between parallel test files.
 */
function findFreePort(): Promise<number> {
  const from = 10_000 + Math.floor(Math.random() * 20_000);
  return getPort({ host: HOST, port: portNumbers(from, from + 100) });
}

function requireProgram(server: Server): string {
  const program = findOrInstallServer(server);
  if (!program) throw new Error(`${server} is missing. ${getInstallHint(server)}`);
  return program;
}

const createTemporaryDirectory = () => mkdtemp(join(tmpdir(), 'stancevane-service-'));

async function startService(url: string, directory: string, launch: LaunchOptions) {
  let killProgram = await runProgram(launch, directory);
  return {
    url,
    kill: () => killProgram('SIGKILL'),
    async restart() {
      await killProgram('SIGTERM');
      killProgram = await runProgram(launch, directory);
    },
    async stop() {
      await killProgram('SIGKILL');
      await rm(directory, { recursive: true, force: true, maxRetries: 3 });
    },
  } satisfies Service;
}

export async function startMongo(): Promise<Service> {
  const [port, directory] = [await findFreePort(), await createTemporaryDirectory()];
  return startService(`mongodb://${HOST}:${port}`, directory, {
    program: requireProgram('mongod'),
    args: [`--bind_ip=${HOST}`, `--port=${port}`, '--dbpath=.', '--nounixsocket', '--quiet'],
    ready: /Waiting for connections|mongod startup complete/,
  });
}

/** Every write is appended to the log before its reply, so `kill` loses none. */
export async function startRedis(): Promise<Service> {
  const [port, directory] = [await findFreePort(), await createTemporaryDirectory()];
  return startService(`redis://${HOST}:${port}`, directory, {
    program: requireProgram('redis-server'),
    args: ['--bind', HOST, '--port', `${port}`, '--save', '', '--appendonly', 'yes'],
    ready: /Ready to accept connections/,
  });
}

export async function startRabbit(): Promise<Service> {
  const program = requireProgram('rabbitmq-server');
  const [port, directory] = [await findFreePort(), await createTemporaryDirectory()];
  await writeFile(join(directory, 'rabbitmq.conf'), `listeners.tcp.1 = ${HOST}:${port}\n`);
  const erlangFlags = '-kernel inet_dist_use_interface {127,0,0,1} +S 1 +sbwt none';
  const env = {
    PATH: [dirname(program), process.env.PATH].join(delimiter),
    HOME: directory,
    ERL_EPMD_ADDRESS: HOST,
    ERL_EPMD_PORT: `${await findFreePort()}`,
    RABBITMQ_DIST_PORT: `${await findFreePort()}`,
    RABBITMQ_NODENAME: 'rabbit@localhost',
    RABBITMQ_CONFIG_FILE: join(directory, 'rabbitmq.conf'),
    RABBITMQ_CONF_ENV_FILE: join(directory, 'rabbitmq-env.conf'),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(directory, 'enabled_plugins'),
    RABBITMQ_MNESIA_BASE: join(directory, 'data'),
    RABBITMQ_LOG_BASE: directory,
    RABBITMQ_LOGS: '-',
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: erlangFlags,
    // Makes the start script `exec` Erlang, so that signals reach the broker.
    RUNNING_UNDER_SYSTEMD: 'true',
  };
  // If Erlang started its port mapper, that would be a daemon that outlives the broker.
  const portMapper = { program: 'epmd', args: ['-d'], env, ready: /epmd running/ };
  const killPortMapper = await runProgram(portMapper, directory);
  const launch = { program, args: [], env, ready: /Server startup complete/ };
  const url = `amqp://${HOST}:${port}`;
  const broker = await startService(url, directory, launch).catch(async (error) => {
    await killPortMapper('SIGKILL');
    throw error;
  });
  return { ...broker, stop: () => broker.stop().finally(() => killPortMapper('SIGKILL')) };
}
