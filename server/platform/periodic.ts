import { setTimeout } from 'node:timers/promises';
import type { Logger } from 'pino';

const FAILURE_DELAY_MS = 3000;

/** Resolves after `durationMs`, or as soon as `signal` aborts. */
export async function sleepUntilAborted(durationMs: number, signal: AbortSignal): Promise<void> {
  await setTimeout(durationMs, undefined, { signal }).catch(() => {});
}

type Schedule = { intervalMs: number; shutdownSignal: AbortSignal; log: Logger };

/** Runs `step`, with `intervalMs` between runs, until `shutdownSignal` aborts. Failures are logged. */
export async function runPeriodically(
  { intervalMs, shutdownSignal, log }: Schedule,
  step: () => Promise<unknown>,
): Promise<void> {
  while (!shutdownSignal.aborted) {
    try {
      await step();
      await sleepUntilAborted(intervalMs, shutdownSignal);
    } catch (error) {
      log.error({ err: error }, 'background step failed');
      await sleepUntilAborted(Math.max(intervalMs, FAILURE_DELAY_MS), shutdownSignal);
    }
  }
}
