import { once } from 'node:events';
import { hasUsers } from '../admin/accounts/users.ts';
import { startServer } from '../app/start-server.ts';
import { readSettings } from '../platform/settings.ts';

export async function runServer(shutdownSignal: AbortSignal): Promise<void> {
  const { app, url, stop } = await startServer(readSettings());
  console.log(`Stancevane is at ${url}, with its data in ${app.settings.dataDirectory}`);
  if (!(await hasUsers(app.store))) {
    console.log(`Create the first admin (创建首个管理员): ${url}/setup?token=${app.secrets.setup}`);
  }
  if (!shutdownSignal.aborted) await once(shutdownSignal, 'abort');
  await stop();
}
