import type { App } from '../../platform/app.ts';
import { runPeriodically } from '../../platform/periodic.ts';
import { sendDueDeliveries } from './channels/outbox.ts';
import { checkAlerts } from './check-alerts.ts';
import { enqueueDailyBriefs } from './daily-brief.ts';

const POLL_INTERVAL_MS = 1000;
const MAX_CHECK_INTERVAL_MS = 60_000;
/** Limits checks to about 10% of the time during continuous ingestion. */
const THROTTLE_FACTOR = 10;

/** Evaluates the rules soon after posts, scores or topics change, and at least once a minute. */
export function createAlertScheduler(app: App) {
  let isStale = true;
  let [checkedAt, checkDurationMs] = [0, 0];
  const markStale = () => {
    isStale = true;
  };

  async function checkIfDue(): Promise<void> {
    const now = Date.now();
    const delayMs = isStale ? THROTTLE_FACTOR * checkDurationMs : MAX_CHECK_INTERVAL_MS;
    if (now - checkedAt < Math.min(delayMs, MAX_CHECK_INTERVAL_MS)) return;
    [isStale, checkedAt] = [false, now];
    await checkAlerts(app);
    await enqueueDailyBriefs(app);
    checkDurationMs = Date.now() - now;
  }

  async function run(shutdownSignal: AbortSignal): Promise<void> {
    app.events.on('posts', markStale).on('scores', markStale).on('topics', checkNow);
    const options = { intervalMs: POLL_INTERVAL_MS, shutdownSignal, log: app.log };
    const steps = [checkIfDue, () => sendDueDeliveries(app)];
    await Promise.all(steps.map((step) => runPeriodically(options, step)));
  }

  /** Skips the throttle, so that a topic or rule that was just saved shows its status promptly. */
  function checkNow(): void {
    checkedAt = 0;
  }

  return { run, checkNow };
}
