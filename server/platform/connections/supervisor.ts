/** Runs one task for each live source or sink, and restarts it after any failure. */
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { z } from 'zod';
import { instant, message } from '../http/schemas.ts';
import { runPeriodically, sleepUntilAborted } from '../periodic.ts';
import type { Login } from './address.ts';
import { describeConnectionError, withScopedSignal } from './clients.ts';

const MAX_RETRY_DELAY_MS = 15_000;
const SHUTDOWN_TIMEOUT_MS = 3000;

/** Held in memory, so that it stays accurate while the store cannot be written. */
export const connectionStatusSchema = z.object({
  state: z.enum(['connecting', 'working', 'live', 'failing', 'paused', 'done']),
  /** When the backlog was last empty. */
  caughtUpAt: instant.nullable(),
  /** The size of the backlog, if known. */
  behind: z.number().nullable(),
  lastError: z.object({ at: instant, words: message }).nullable(),
});
export type ConnectionStatus = z.input<typeof connectionStatusSchema>;

const INITIAL_STATUS: ConnectionStatus = {
  state: 'connecting',
  caughtUpAt: null,
  behind: null,
  lastError: null,
};

export function markCaughtUp(status: ConnectionStatus): void {
  Object.assign(status, { state: 'live', caughtUpAt: Date.now(), behind: 0 });
}

/** Returns 1 to 30 seconds: longer after a poll that took long but wrote little. */
export function computePollDelay(passMs: number, writingMs: number): number {
  return Math.min(30_000, Math.max(1000, 5 * (passMs - 2 * writingMs)));
}

/** Thrown by a task whose stored revision has changed, so that a new task will replace it. */
export class SupersededError extends Error {}

interface Task {
  id: number;
  revision: number;
  paused: boolean;
  login: Login | null;
}

interface SupervisorOptions<T extends Task> {
  log: Logger;
  listTasks(): Promise<T[]>;
  /** Retried when it throws, after `signal` has aborted to close its connections. */
  runTask(task: T, status: ConnectionStatus, signal: AbortSignal): Promise<void>;
}

interface RunningTask {
  revision: number;
  status: ConnectionStatus;
  stop(): Promise<unknown>;
}

export function createSupervisor<T extends Task>(options: SupervisorOptions<T>) {
  const { log, listTasks, runTask } = options;
  const running = new Map<number, RunningTask>();
  const concurrencyLimiter = pLimit(1);
  let isRunning = false;

  async function retryWithBackoff(task: T, status: ConnectionStatus, signal: AbortSignal) {
    for (let delayMs = 0; !signal.aborted; await sleepUntilAborted(delayMs, signal)) {
      try {
        return await withScopedSignal(signal, (attempt) => runTask(task, status, attempt));
      } catch (error) {
        if (signal.aborted || error instanceof SupersededError) return;
        const reason = describeConnectionError(error, task.login);
        const isRepeated = status.state === 'failing';
        if (!isRepeated) log.warn({ id: task.id, reason: reason.en }, 'task failed; retrying');
        delayMs = isRepeated ? Math.min(MAX_RETRY_DELAY_MS, 1.5 * delayMs) : 1000;
        Object.assign(status, { state: 'failing', lastError: { at: Date.now(), words: reason } });
      }
    }
  }

  function start(task: T): void {
    const previous = running.get(task.id);
    const status = { ...(previous?.status ?? INITIAL_STATUS), state: INITIAL_STATUS.state };
    const controller = new AbortController();
    const completion = (async () => {
      await previous?.stop();
      if (!task.paused) await retryWithBackoff(task, status, controller.signal);
    })();
    function stop() {
      controller.abort();
      // An unresponsive server must not block shutdown.
      return Promise.race([completion, setTimeout(SHUTDOWN_TIMEOUT_MS, undefined, { ref: false })]);
    }
    running.set(task.id, { revision: task.revision, status, stop });
  }

  /** Starts, restarts and stops tasks to match the store. */
  function refresh(): Promise<void> {
    return concurrencyLimiter(async () => {
      const tasks = isRunning ? await listTasks() : [];
      for (const task of tasks) if (running.get(task.id)?.revision !== task.revision) start(task);
      const removed = [...running].filter(([id]) => !tasks.some((task) => task.id === id));
      await Promise.all(removed.map(([, task]) => task.stop()));
      for (const [id] of removed) running.delete(id);
    });
  }

  return {
    refresh,
    getStatus(task: T): ConnectionStatus {
      const status = running.get(task.id)?.status ?? INITIAL_STATUS;
      return task.paused ? { ...status, state: 'paused' } : status;
    },
    async run(shutdownSignal: AbortSignal): Promise<void> {
      isRunning = true;
      await runPeriodically({ intervalMs: 2000, shutdownSignal, log }, refresh);
      isRunning = false;
      await refresh();
    },
  };
}
