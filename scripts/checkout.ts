/** Shared by the npm scripts. It runs before any package is installed, so it imports none. */
import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

type Lockfile = { packages: Record<string, { version?: string; optional?: boolean }> };

const BUILD_INPUTS = [
  'common',
  'server',
  'workers',
  'web',
  'package-lock.json',
  'tsconfig.json',
  'tsconfig.build.json',
  'vite.config.ts',
];

export const getCheckoutPath = (...parts: string[]) => join(import.meta.dirname, '..', ...parts);

export const readJson = <Content>(file: string): Content => JSON.parse(readFileSync(file, 'utf8'));

/** Runs Node.js with `args` and no shell. Returns whether it succeeded. */
export function runNode(args: string[], options?: SpawnSyncOptions): boolean {
  const { signal, status } = spawnSync(process.execPath, args, {
    cwd: getCheckoutPath(),
    stdio: 'inherit',
    ...options,
  });
  if (signal) process.kill(process.pid, signal);
  return status === 0;
}

/** The script behind an installed package's command. */
export function resolveCommand(name: string, packageName = name): string {
  const directory = getCheckoutPath('node_modules', packageName);
  const { bin } = readJson<{ bin: Record<string, string> }>(join(directory, 'package.json'));
  return join(directory, String(bin[name]));
}

/** Output goes to stderr, because stdout carries the result of `npm pack` and of the commands. */
function runNodeOrExit(args: string[]): void {
  if (!runNode(args, { stdio: ['ignore', 2, 2] })) process.exit(1);
}

function isInstalled(): boolean {
  const installedLockfile = getCheckoutPath('node_modules/.package-lock.json');
  if (!existsSync(installedLockfile)) return false;
  const installed = readJson<Lockfile>(installedLockfile).packages;
  return Object.entries(readJson<Lockfile>(getCheckoutPath('package-lock.json')).packages).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

export function installPackages(): void {
  if (isInstalled()) return;
  console.error('Installing packages…');
  // `npm install --global .` passes its own settings down to this install.
  const scope = ['--global=false', '--prefix', getCheckoutPath(), '--include=dev'];
  const quiet = ['--loglevel=error', '--no-audit', '--no-fund'];
  runNodeOrExit([String(process.env.npm_execpath), 'ci', '--ignore-scripts', ...scope, ...quiet]);
}

/** By content, since a clone, a copy or a branch switch makes modification times meaningless. */
function hashTree(path: string, hash = createHash('sha256')) {
  const file = getCheckoutPath(path);
  if (!statSync(file).isDirectory()) return hash.update(path).update(readFileSync(file));
  for (const name of readdirSync(file).sort()) hashTree(`${path}/${name}`, hash);
  return hash;
}

export function buildPackage({ force = false } = {}): void {
  const stampFile = getCheckoutPath('dist/.built-from');
  const stamp = BUILD_INPUTS.map((path) => hashTree(path).digest('hex')).join('\n');
  if (!force && existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;
  installPackages();
  console.error('Building…');
  rmSync(getCheckoutPath('dist'), { recursive: true, force: true });
  runNodeOrExit([resolveCommand('tsc', 'typescript'), '--project', 'tsconfig.build.json']);
  runNodeOrExit([resolveCommand('vite'), 'build', '--logLevel', 'error']);
  writeFileSync(stampFile, stamp);
}
