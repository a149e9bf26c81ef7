import { setTimeout } from 'node:timers/promises';

/** Polls `condition` until it returns a truthy value. A rejection counts as false. */
export async function waitUntil<Result>(
  description: string,
  timeoutSeconds: number,
  condition: () => Promise<Result>,
) {
  const deadline = Date.now() + 1000 * timeoutSeconds;
  while (Date.now() < deadline) {
    const result = await condition().catch(() => undefined);
    if (result) return result;
    await setTimeout(250);
  }
  throw new Error(`Timed out after ${timeoutSeconds} s waiting for ${description}.`);
}
