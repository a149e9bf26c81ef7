import type { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { Transport } from '../../workers/jobs/contract.ts';
import type { StanceModel } from '../../workers/jobs/stance/locate.ts';
import type { Store } from './database/store.ts';
import type { Routes } from './http/route.ts';
import type { Settings } from './settings.ts';

/** Emitted after the commit. Each one also tells open pages to refresh. */
export interface Events {
  /** Posts were added, changed or deleted. */
  posts: [];
  /** Stances in these topics changed. */
  scores: [topicIds: number[]];
  /** A topic was created, changed or deleted, or is to be rescored. */
  topics: [];
}

/** The dependencies of every feature. */
export interface App {
  settings: Settings;
  store: Store;
  jobs: Transport;
  model: StanceModel;
  pseudonymKey: Buffer;
  /** New at each start: the tokens of the first admin's link and of CLI commands. */
  secrets: { setup: string; commandLine: string };
  events: EventEmitter<Events>;
  log: Logger;
}

/** A feature's routes, and the work that it does in the background of a running server. */
export interface Feature {
  routes: Routes;
  /** Runs until `shutdownSignal` aborts, then completes the work in progress. */
  background?(shutdownSignal: AbortSignal): Promise<void>;
}

export const mergeRoutes = (features: readonly Feature[]): Routes =>
  Object.assign({}, ...features.map((feature) => feature.routes));

/** Calls `listener` after any change of posts, scores or topics, until `signal` aborts. */
export function onDataChange({ events }: App, listener: () => unknown, signal?: AbortSignal): void {
  for (const event of ['posts', 'scores', 'topics'] as const) {
    events.on(event, listener);
    signal?.addEventListener('abort', () => events.off(event, listener));
  }
}
