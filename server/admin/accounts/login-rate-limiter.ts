import { LRUCache } from 'lru-cache';
import { AppError } from '../../../common/errors.ts';

const WINDOW_MS = 15 * 60 * 1000;
const TOO_MANY_ATTEMPTS = {
  en: 'Too many attempts. Try again in 15 minutes.',
  zh: '尝试次数过多，请 15 分钟后再试。',
};

/** Limits failed password attempts per (name, IP address) pair, per address and per name. */
export function createLoginRateLimiter() {
  const failureCounts = new LRUCache<string, number>({
    max: 100_000,
    ttl: WINDOW_MS,
    noUpdateTTL: true,
  });
  const increment = (key: string, delta: number) =>
    failureCounts.set(key, (failureCounts.get(key) ?? 0) + delta);

  /** `verify` returns undefined for a wrong password. */
  return async function limitAttempts<Result>(
    { name, address = '' }: { name: string; address: string | undefined },
    verify: () => Promise<Result | undefined>,
  ): Promise<Result | undefined> {
    const limits = [
      [`pair ${address} ${name.toLowerCase()}`, 10],
      [`address ${address}`, 50],
      [`name ${name.toLowerCase()}`, 100],
    ] as const;
    if (limits.some(([key, limit]) => (failureCounts.get(key) ?? 0) >= limit)) {
      throw new AppError(TOO_MANY_ATTEMPTS, { status: 429 });
    }
    // Increment before `verify`, so that concurrent attempts cannot exceed the limit together.
    for (const [key] of limits) increment(key, 1);
    const result = await verify();
    if (result !== undefined) for (const [key] of limits) increment(key, -1);
    return result;
  };
}
