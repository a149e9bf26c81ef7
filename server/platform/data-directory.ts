import { chmod, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** How CLI commands reach the server that owns the store. */
interface ServerAddress {
  url: string;
  token: string;
}

const getAddressPath = (directory: string) => join(directory, 'server.json');

export const getStorePath = (directory: string) => join(directory, 'stancevane.duckdb');

/** Creates `directory` if it is missing, and makes it private to this user. */
export async function prepareDataDirectory(directory: string): Promise<void> {
  await mkdir(directory, { recursive: true });
  await chmod(directory, 0o700);
}

export function writeServerAddress(directory: string, address: ServerAddress): Promise<void> {
  return writeFile(getAddressPath(directory), JSON.stringify(address), { mode: 0o600 });
}

export function readServerAddress(directory: string): Promise<ServerAddress | undefined> {
  return readFile(getAddressPath(directory), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
}

export function removeServerAddress(directory: string): Promise<void> {
  return rm(getAddressPath(directory), { force: true });
}
