import { type Bucket, type ForecastPath, getItem, mapHorizons } from './buckets.ts';
import { forecastByKalmanFilter } from './kalman.ts';
import { correctLevel, createRidgeModel, createSeasonalModel } from './residual-models.ts';
import { addShares, normalizeShares, ZERO_PER_STANCE } from './shares.ts';
import {
  forecastByDampedTrend,
  forecastByDiscounting,
  forecastByHedge,
  forecastByHuber,
} from './smoothing.ts';

export const SMOOTHER_COUNT = 15;

/**
 * Every smoother's path, in the order of the network's outputs. The first is the reference, which
 * substitutes for the network wherever past errors are needed.
 */
export type SmootherPaths = [reference: ForecastPath, ...others: ForecastPath[]];

/** The first of `buckets` must not be empty. */
export function runSmoothers(buckets: Bucket[]): SmootherPaths {
  const discount = (rate: number, power = 1) => forecastByDiscounting(buckets, rate, power);
  const level = forecastByKalmanFilter(buckets);
  const unweighted = [discount(0, 0), discount(0.7, 0), discount(0.9, 0), discount(0.985, 0.3)];
  const weighted = [discount(0.4, 0.5), discount(0.55), discount(0.8), discount(0.94)];
  const structural = [
    forecastByHuber(buckets, 0.15, 0.8),
    forecastByDampedTrend(level),
    correctLevel(buckets, level, createSeasonalModel),
  ];
  const regressors = [...unweighted, ...structural];
  return [
    correctLevel(buckets, level, (horizon) => createRidgeModel(level, regressors, horizon)),
    level,
    ...unweighted,
    ...weighted,
    ...structural,
    forecastByHuber(buckets, 0.45, 1.1),
    forecastByHedge(buckets, [...unweighted, ...weighted]),
  ];
}

/** Averages the forecasts after bucket `index`. `weights` is ordered by horizon, then smoother. */
export function mixForecasts(paths: SmootherPaths, index: number, weights: number[]) {
  return mapHorizons((horizon) => {
    const weighted = paths.reduce((sum, path, smoother) => {
      const weight = getItem(weights, horizon * SMOOTHER_COUNT + smoother);
      return addShares(sum, getItem(path, index)[horizon], weight);
    }, ZERO_PER_STANCE);
    return normalizeShares(weighted);
  });
}
