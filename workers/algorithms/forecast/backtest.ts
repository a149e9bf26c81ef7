import type { BacktestMetrics } from '../../../common/forecast.ts';
import type { PerStance } from '../../../common/stances.ts';
import { computeMean } from '../math/matrix.ts';
import { type Bucket, type ForecastPath, getItem, HORIZONS, type HorizonPair } from './buckets.ts';
import { computeShareError } from './shares.ts';
import { forecastByDiscounting } from './smoothing.ts';

const DISCOUNT_RATES = [...Array.from({ length: 20 }, (_, step) => step / 20), 0.98];
/** Errors on the first buckets say little about a discount rate. */
const WARM_UP_BUCKET_COUNT = 5;
const MIN_ORIGINS = 5;
const MAX_ORIGINS = 60;
/** Non-empty buckets before the first origin. Fewer cannot fit the baseline's discount rate. */
const MIN_TRAINING_BUCKETS = 10;

/** Pairs each forecast with the actual shares. `path[0]` was made after bucket `origin`. */
export function alignForecasts<Point>(
  buckets: Bucket[],
  path: HorizonPair<Point>[],
  origin: number,
) {
  return path.flatMap((pair, offset) =>
    HORIZONS.flatMap((horizon) => {
      const index = origin + offset + 1 + horizon;
      const bucket = buckets[index];
      return bucket?.size
        ? [{ index, horizon, forecast: pair[horizon], actual: bucket.shares }]
        : [];
    }),
  );
}

export function computeMeanError(pairs: { forecast: PerStance; actual: PerStance }[]): number {
  return computeMean(pairs.map(({ forecast, actual }) => computeShareError(forecast, actual)));
}

export const forecastByPersistence = (buckets: Bucket[]) => forecastByDiscounting(buckets, 0);

/** Discounted counts, at the rate with the least one-step error on `trainingCount` buckets. */
export function forecastBySmoothing(buckets: Bucket[], trainingCount: number): ForecastPath {
  const training = buckets.slice(0, trainingCount);
  const errors = DISCOUNT_RATES.map((rate) => {
    const path = forecastByDiscounting(training, rate);
    return training.reduce((sum, { size, shares }, index) => {
      if (index < WARM_UP_BUCKET_COUNT || size === 0) return sum;
      return sum + computeShareError(shares, getItem(path, index - 1)[0]);
    }, 0);
  });
  const bestRate = getItem(DISCOUNT_RATES, errors.indexOf(Math.min(...errors)));
  return forecastByDiscounting(buckets, bestRate);
}

/** Returns the index of the bucket before the test set: about the last 30% of non-empty buckets. */
export function findBacktestOrigin(buckets: Bucket[]): number | undefined {
  const indices = buckets.flatMap((bucket, index) => (bucket.size > 0 ? [index] : []));
  const testCount = Math.min(MAX_ORIGINS, Math.max(MIN_ORIGINS, Math.floor(indices.length * 0.3)));
  return indices.length - testCount < MIN_TRAINING_BUCKETS ? undefined : indices.at(-testCount - 1);
}

/** `lstm` holds the network's forecasts after bucket `origin` and after each later one. */
export function computeBacktestMetrics(
  buckets: Bucket[],
  lstm: ForecastPath,
  origin: number,
): BacktestMetrics {
  const align = (path: ForecastPath) => alignForecasts(buckets, path, origin);
  return {
    origins: new Set(align(lstm).map(({ index, horizon }) => index - horizon)).size,
    lstm: computeMeanError(align(lstm)),
    persistence: computeMeanError(align(forecastByPersistence(buckets).slice(origin))),
    smoothing: computeMeanError(align(forecastBySmoothing(buckets, origin + 1).slice(origin))),
  };
}
