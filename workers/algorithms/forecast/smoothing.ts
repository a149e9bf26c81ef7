/** Forecasts by exponential smoothing, and their combination by Hedge. */
import { mapStances, type Stance } from '../../../common/stances.ts';
import { type Bucket, type ForecastPath, getItem, mapHorizons } from './buckets.ts';
import { RunningMean } from './running-mean.ts';
import {
  addShares,
  combineShares,
  computeShareError,
  MIN_ERROR,
  normalizeShares,
  subtractShares,
  ZERO_PER_STANCE,
} from './shares.ts';

const SLOPE_DISCOUNT = 0.75;
/** Slopes added for each horizon: damped, plus one because a smoothed level lags behind a trend. */
const SLOPE_FACTORS = [2, 2.8] as const;
const HEDGE_DISCOUNT = 0.99;
/** The decrease of a path's log-weight per typical error by which it trails the best path. */
const HEDGE_LEARNING_RATE = 0.3;

/**
 * Exponentially discounted shares. A bucket's weight is `size ** power`: power 1 discounts counts,
 * and power 0 weights all buckets equally. Empty buckets are skipped. Rate 0 is persistence.
 */
export function forecastByDiscounting(buckets: Bucket[], rate: number, power = 1): ForecastPath {
  let level = ZERO_PER_STANCE;
  let weight = 0;
  return buckets.map(({ size, shares }) => {
    if (size > 0) {
      const bucketWeight = size ** power;
      weight = weight * rate + bucketWeight;
      level = combineShares(level, 1 - bucketWeight / weight, shares, bucketWeight / weight);
    }
    return [level, level];
  });
}

/** Moves by `gain` of each error, clipped to `limit` typical errors, which suppresses spikes. */
export function forecastByHuber(buckets: Bucket[], gain: number, limit: number): ForecastPath {
  const typicalError = new RunningMean(0.9);
  let level = getItem(buckets, 0).shares;
  let observationCount = 0;
  return buckets.map(({ size, shares }) => {
    if (size > 0 && ++observationCount > 1) {
      const error = computeShareError(shares, level);
      typicalError.add(error);
      const maxError = limit * typicalError.value;
      const step = Math.max(gain, 1 / observationCount) * (error > maxError ? maxError / error : 1);
      level = combineShares(level, 1 - step, shares, step);
    }
    return [level, level];
  });
}

/** Extrapolates `level` along its recent slope. */
export function forecastByDampedTrend(level: ForecastPath): ForecastPath {
  let slope = ZERO_PER_STANCE;
  return level.map(([current], index) => {
    const [previous] = getItem(level, Math.max(0, index - 1));
    // The first changes of `level` are its convergence, not a trend of the series.
    const gain = (1 - SLOPE_DISCOUNT) * (index / (index + 4));
    slope = combineShares(slope, SLOPE_DISCOUNT, subtractShares(current, previous), gain);
    return mapHorizons((step) => normalizeShares(addShares(current, slope, SLOPE_FACTORS[step])));
  });
}

/** Returns a function that takes each bucket in order and forecasts the next share of `stance`. */
function createHedge(stance: Stance, paths: ForecastPath[]) {
  const experts = paths.map((path) => ({ path, loss: 0, forecast: 0 }));
  let count = 0;
  let minLoss = 0;
  return ({ size, shares }: Bucket, index: number) => {
    if (size > 0 && index > 0) {
      count = count * HEDGE_DISCOUNT + 1;
      minLoss = Infinity;
      for (const expert of experts) {
        expert.loss = expert.loss * HEDGE_DISCOUNT + Math.abs(shares[stance] - expert.forecast);
        minLoss = Math.min(minLoss, expert.loss);
      }
    }
    const typicalError = minLoss / Math.max(1, count) + MIN_ERROR;
    let sum = 0;
    let weightSum = 0;
    for (const expert of experts) {
      const weight = Math.exp((HEDGE_LEARNING_RATE * (minLoss - expert.loss)) / typicalError);
      expert.forecast = getItem(expert.path, index)[0][stance];
      sum += weight * expert.forecast;
      weightSum += weight;
    }
    return sum / weightSum;
  };
}

/** Weights `paths` by past error, per stance: neutral is often constant while the others change. */
export function forecastByHedge(buckets: Bucket[], paths: ForecastPath[]): ForecastPath {
  const hedges = mapStances((stance) => createHedge(stance, paths));
  return buckets.map((bucket, index) => {
    const level = normalizeShares(mapStances((stance) => hedges[stance](bucket, index)));
    return [level, level];
  });
}
