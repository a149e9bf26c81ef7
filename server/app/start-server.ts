import { once, setMaxListeners } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Feature, mergeRoutes } from '../platform/app.ts';
import {
  getStorePath,
  prepareDataDirectory,
  removeServerAddress,
  writeServerAddress,
} from '../platform/data-directory.ts';
import type { Settings } from '../platform/settings.ts';
import { createHandler } from './create-handler.ts';
import { createFeatures } from './features.ts';
import { closeApp, openApp } from './open-app.ts';

const DRAIN_TIMEOUT_MS = 10_000;

async function startListening(server: Server, { host, port }: Settings): Promise<string> {
  await once(server.listen(port, host), 'listening').catch((error) => {
    if (error.code !== 'EADDRINUSE') throw error;
    throw new Error(`Port ${port} is in use. Set PORT to a free one.`);
  });
  const address = server.address() as AddressInfo;
  const hostname = ['0.0.0.0', '::'].includes(address.address) ? '127.0.0.1' : address.address;
  return `http://${hostname.includes(':') ? `[${hostname}]` : hostname}:${address.port}`;
}

async function drainConnections(server: Server): Promise<void> {
  const idleTimer = setInterval(() => server.closeIdleConnections(), 50);
  const drainTimer = setTimeout(() => server.closeAllConnections(), DRAIN_TIMEOUT_MS);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(idleTimer);
  clearTimeout(drainTimer);
}

export async function startServer(
  settings: Settings,
  { background = true, web }: { background?: boolean; web?: string } = {},
) {
  await prepareDataDirectory(settings.dataDirectory);
  const app = await openApp(settings, getStorePath(settings.dataDirectory));
  const features: readonly Feature[] = createFeatures(app);
  const routes = mergeRoutes(features);
  // A large upload may take longer than any fixed limit.
  const server = createServer({ requestTimeout: 0 }, createHandler(app, routes, web));
  server.keepAliveTimeout = 65_000;
  const url = await startListening(server, settings).catch(async (error) => {
    await closeApp(app);
    throw error;
  });

  const shutdown = new AbortController();
  setMaxListeners(0, shutdown.signal); // Every background loop waits on it.
  const backgroundTasks = features.map(
    (feature) => background && feature.background?.(shutdown.signal),
  );
  await writeServerAddress(settings.dataDirectory, { url, token: app.secrets.commandLine });
  /** Lets requests and background work finish, then closes the store. */
  async function stop(): Promise<void> {
    shutdown.abort();
    await Promise.all([drainConnections(server), ...backgroundTasks]);
    await removeServerAddress(settings.dataDirectory);
    await closeApp(app);
  }
  return { app, url, routes, stop, [Symbol.asyncDispose]: stop };
}
