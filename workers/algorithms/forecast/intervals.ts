import type { ForecastPoint } from '../../../common/forecast.ts';
import { mapStances, type PerStance, type Stance } from '../../../common/stances.ts';
import { type Bucket, type ForecastPath, getForecast, getItem, type Horizon } from './buckets.ts';
import { RunningMean } from './running-mean.ts';
import { normalizeShares } from './shares.ts';

const MISS_RATE = 0.2;
const DISCOUNT_RATE = 0.92;
/** The margin in standard deviations: its initial value, its bounds and its adaptation rate. */
const MULTIPLIER = { start: 1.1, min: 0.85, max: 2.5, step: 0.06 };
/** The ratio of standard deviation to mean absolute value for a normal error. */
const MAE_TO_STANDARD_DEVIATION = Math.sqrt(Math.PI / 2);

/** The expected post count after each bucket. Small buckets weigh most: they cause most noise. */
export function estimateBucketSizes(buckets: Bucket[]): number[] {
  const noise = new RunningMean(0.6, 1);
  return buckets.map(({ size }) => {
    if (size > 0) noise.add(1 / Math.sqrt(size));
    return noise.value ** -2;
  });
}

/**
 * The median minimizes the absolute error, and in a small bucket it is below the mean for a rare
 * stance. At a `size` of 100 the two differ by at most a third of a point.
 */
export function estimateMedianShares(mean: PerStance, size: number): PerStance {
  return normalizeShares(mapStances((s) => mean[s] - (1 - 3 * mean[s]) / (6 * size)));
}

/** Adds a pseudocount to each side, because a share of 0 among a few posts is uncertain. */
function estimateSamplingVariance(share: number, size: number): number {
  const smoothedShare = (share * size * 5 + 0.5) / (size * 5 + 1);
  return (smoothedShare * (1 - smoothedShare)) / size;
}

/**
 * Returns the half-width of the 80% interval after each bucket: the sampling noise at the expected
 * bucket size, plus the part of the past errors of `path` that exceeds sampling noise. It grows
 * after a miss and shrinks after a hit, so that the miss rate tends to `MISS_RATE` on any series.
 */
function computeMargins(buckets: Bucket[], path: ForecastPath, horizon: Horizon, stance: Stance) {
  const error = new RunningMean(DISCOUNT_RATE);
  const sampling = new RunningMean(DISCOUNT_RATE);
  const sizes = estimateBucketSizes(buckets);
  const margins: number[] = [];
  let multiplier = MULTIPLIER.start;
  let emptyCount = 0;
  buckets.forEach(({ size, shares }, index) => {
    const forecast = getForecast(path, index, horizon);
    emptyCount = size > 0 ? 0 : emptyCount + 1;
    if (size > 0 && forecast) {
      const absoluteError = Math.abs(shares[stance] - forecast[stance]);
      error.add(absoluteError);
      sampling.add(Math.sqrt(estimateSamplingVariance(forecast[stance], size)));
      const miss = absoluteError > getItem(margins, index - 1 - horizon) ? 1 : 0;
      multiplier *= Math.exp(MULTIPLIER.step * (miss - MISS_RATE));
      multiplier = Math.min(MULTIPLIER.max, Math.max(MULTIPLIER.min, multiplier));
    }
    const excessVariance = (MAE_TO_STANDARD_DEVIATION * error.value) ** 2 - sampling.value ** 2;
    // The shares still change during empty buckets, but more slowly than a random walk.
    const processVariance = Math.max(0, excessVariance) * Math.sqrt(1 + emptyCount);
    const share = getItem(path, index)[horizon][stance];
    const noise = estimateSamplingVariance(share, getItem(sizes, index));
    const smallSampleFactor = 1 + 2 / (1 + error.weight);
    margins.push(multiplier * Math.sqrt((processVariance + noise) * smallSampleFactor));
  });
  return margins;
}

/**
 * Returns a function from the mean forecast after bucket `index` to the median forecast and its
 * interval. The interval is centered on the mean, and is extended to contain the median.
 */
export function createPointBuilder(buckets: Bucket[], reference: ForecastPath, horizon: Horizon) {
  const sizes = estimateBucketSizes(buckets);
  const margins = mapStances((stance) => computeMargins(buckets, reference, horizon, stance));
  return (mean: PerStance, index: number): ForecastPoint => {
    const shares = estimateMedianShares(mean, getItem(sizes, index));
    const margin = mapStances((stance) => getItem(margins[stance], index));
    return {
      ...shares,
      low: mapStances((s) => Math.min(shares[s], Math.max(0, mean[s] - margin[s]))),
      high: mapStances((s) => Math.max(shares[s], Math.min(1, mean[s] + margin[s]))),
    };
  };
}
