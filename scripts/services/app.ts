import { startServer } from '../../server/app/start-server.ts';
import { createTokenClient } from '../../server/cli/api-client.ts';
import { readSettings } from '../../server/platform/settings.ts';

/** Starts Stancevane in this process on a free port, and adds an admin's API client. */
export async function startApp(
  env: { STANCEVANE_DATA: string; AMQP_URL?: string },
  options?: Parameters<typeof startServer>[1],
) {
  const settings = readSettings({ PORT: '0', STANCEVANE_LOG: 'error', ...env });
  const server = await startServer(settings, options);
  const api = createTokenClient(server.url, server.app.secrets.commandLine);
  return { ...server, api };
}
