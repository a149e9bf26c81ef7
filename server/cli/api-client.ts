import { createClient } from '../../common/api-client.ts';
import type { Client } from '../app/api-types.ts';
import { readServerAddress } from '../platform/data-directory.ts';
import { readSettings } from '../platform/settings.ts';

export function createTokenClient(url: string, token: string): Client {
  return createClient(url, () => ({ authorization: `Bearer ${token}` })) as Client;
}

/** The running server of this data directory, unless its address file is stale. */
export async function connectToRunningServer(dataDirectory: string): Promise<Client | undefined> {
  const address = await readServerAddress(dataDirectory);
  if (!address) return undefined;
  const api = createTokenClient(address.url, address.token);
  const session = await api('GET /api/session').catch(() => undefined);
  return session?.user ? api : undefined;
}

/** For CLI commands: the running server's API, or else the same code in this process. */
export async function withApi<Result>(callback: (api: Client) => Promise<Result>): Promise<Result> {
  const settings = readSettings();
  const runningApi = await connectToRunningServer(settings.dataDirectory);
  if (runningApi) return callback(runningApi);
  const { startServer } = await import('../app/start-server.ts');
  await using server = await startServer(
    { ...settings, host: '127.0.0.1', port: 0, amqpUrl: undefined, logLevel: 'error' },
    { background: false },
  );
  return await callback(createTokenClient(server.url, server.app.secrets.commandLine));
}
