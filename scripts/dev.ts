/** Serves the dashboard on PORT with hot reload, and the API from source, restarted on a change. */
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { getCheckoutPath, installPackages } from './checkout.ts';

installPackages();
const [{ createServer }, { default: getPort }] = [await import('vite'), await import('get-port')];

const [host, port, apiPort] = ['127.0.0.1', Number(process.env.PORT || 3000), await getPort()];
const apiUrl = `http://${host}:${apiPort}`;
const vite = await createServer({
  configFile: getCheckoutPath('vite.config.ts'),
  server: { host, port, strictPort: true, proxy: { '^/(api/|healthz$|metrics$)': apiUrl } },
});
await vite.listen();

const api = spawn(
  process.execPath,
  ['--watch', '--watch-preserve-output', getCheckoutPath('server/cli/main.ts'), 'serve'],
  {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: {
      // A separate store, so that an unfinished migration never runs on real data.
      STANCEVANE_DATA: getCheckoutPath('.data'),
      ...process.env,
      HOST: host,
      PORT: String(apiPort),
    },
  },
).on('exit', (code) => process.exit(code));
process.on('exit', () => api.kill());

for await (const line of createInterface(api.stdout)) {
  console.log(line.replace(apiUrl, `http://${host}:${port}`));
}
