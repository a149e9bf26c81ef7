import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import envPaths from 'env-paths';
import which from 'which';

const CONDA_PACKAGES = {
  mongod: 'mongodb',
  'redis-server': 'redis-server',
  'rabbitmq-server': 'rabbitmq-server',
};

export type Server = keyof typeof CONDA_PACKAGES;
export type Program = Server | 'chromium';
export const SERVERS = Object.keys(CONDA_PACKAGES) as Server[];

const CHROMIUM_NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:/Program Files/Google/Chrome/Application/chrome.exe',
];

/** Debian's `rabbitmq-server` on PATH runs only as its system user; the one here runs as any user. */
const DEBIAN_RABBITMQ = '/usr/lib/rabbitmq/bin';

const getInstallPrefix = (server: Server) =>
  join(envPaths('stancevane', { suffix: '' }).cache, 'services', CONDA_PACKAGES[server]);

function findFirst(names: string[], path = process.env.PATH): string | undefined {
  return names.map((name) => which.sync(name, { path, nothrow: true })).find(Boolean) ?? undefined;
}

export function findChromium(): string | undefined {
  return findFirst(process.env.CHROMIUM ? [process.env.CHROMIUM] : CHROMIUM_NAMES);
}

export function findProgram(program: Program): string | undefined {
  if (program === 'chromium') return findChromium();
  const directories = [DEBIAN_RABBITMQ, process.env.PATH, join(getInstallPrefix(program), 'bin')];
  return findFirst([program], directories.join(delimiter));
}

/** Finds a server's executable, or tries to install it from conda-forge into the user's cache. */
export function findOrInstallServer(server: Server): string | undefined {
  const found = findProgram(server);
  const conda = findFirst(['micromamba', 'conda']);
  if (found || !conda) return found;
  const prefix = getInstallPrefix(server);
  console.error(`Installing ${CONDA_PACKAGES[server]} from conda-forge into ${prefix}`);
  const options = ['--quiet', '--yes', '--override-channels', '--channel', 'conda-forge'];
  const { status } = spawnSync(
    conda,
    ['create', ...options, '--prefix', prefix, CONDA_PACKAGES[server]],
    { stdio: ['ignore', 'ignore', 'inherit'] },
  );
  if (status !== 0) rmSync(prefix, { recursive: true, force: true });
  return findProgram(server);
}

export function getInstallHint(program: Program): string {
  return program === 'chromium'
    ? 'Install Chromium or Chrome, or set CHROMIUM to its path.'
    : `Put ${program} on PATH, or install micromamba or conda, which then installs it.`;
}
