import { mapStances, type PerStance } from '../../../common/stances.ts';
import { type Bucket, type ForecastPath, getItem } from './buckets.ts';
import { addShares, combineShares, normalizeShares, ZERO_PER_STANCE } from './shares.ts';

// Variances are in units of one post's, so a bucket of n posts has sampling variance 1 / n.
/** The variance of the change in the true shares per bucket. */
const PROCESS_VARIANCES = [1e-6, 1e-5, 4e-5, 1.5e-4, 5e-4, 1.5e-3, 5e-3, 2e-2, 1e-1];
/** Noise that is independent of the post count: reposts, a dominant thread, a pollster's method. */
const DISPERSIONS = [0, 5e-4, 3e-3, 1.5e-2, 8e-2];
/** Of the Student's t likelihood, whose heavy tails limit the penalty for a rare outlier. */
const DEGREES_OF_FREEDOM = 8;
const DISCOUNT_RATE = 0.98;
/** Below 1, because every filter is misspecified, so the likelihood overstates the best one. */
const LIKELIHOOD_EXPONENT = 0.6;

interface Filter {
  drift: number;
  dispersion: number;
  level: PerStance;
  variance: number;
  logLikelihood: number;
}

function updateFilter(filter: Filter, { size, shares }: Bucket, precision: PerStance): void {
  const { level } = filter;
  const variance = filter.variance + 1 / size + filter.dispersion;
  const chiSquare =
    (shares.favor - level.favor) ** 2 * precision.favor +
    (shares.neutral - level.neutral) ** 2 * precision.neutral +
    (shares.against - level.against) ** 2 * precision.against;
  const penalty =
    (DEGREES_OF_FREEDOM / 2 + 1) * Math.log(1 + chiSquare / variance / DEGREES_OF_FREEDOM);
  filter.logLikelihood = filter.logLikelihood * DISCOUNT_RATE - Math.log(variance) - penalty;
  const gain = filter.variance / variance;
  filter.level = combineShares(level, 1 - gain, shares, gain);
  filter.variance *= 1 - gain;
}

function averageFilters(filters: Filter[]): PerStance {
  const best = filters.reduce((max, filter) => Math.max(max, filter.logLikelihood), -Infinity);
  let sum = ZERO_PER_STANCE;
  for (const { level, logLikelihood } of filters) {
    sum = addShares(sum, level, Math.exp(LIKELIHOOD_EXPONENT * (logLikelihood - best)));
  }
  return normalizeShares(sum);
}

/**
 * Local-level Kalman filters, one for each drift and over-dispersion, averaged by their past
 * likelihoods. Unlike with discounted counts, one burst of posts does not dominate for long.
 */
export function forecastByKalmanFilter(buckets: Bucket[]): ForecastPath {
  const first = getItem(buckets, 0);
  let level = first.shares;
  const filters = PROCESS_VARIANCES.flatMap((drift) =>
    DISPERSIONS.map((dispersion) => {
      return { drift, dispersion, level, variance: 1 / first.size + dispersion, logLikelihood: 0 };
    }),
  );
  return buckets.map((bucket, index) => {
    if (index === 0) return [level, level];
    for (const filter of filters) filter.variance += filter.drift;
    if (bucket.size > 0) {
      const typical = combineShares(level, 0.8, bucket.shares, 0.2);
      const precision = mapStances((stance) => 1 / (typical[stance] + 0.005));
      for (const filter of filters) updateFilter(filter, bucket, precision);
      level = averageFilters(filters);
    }
    return [level, level];
  });
}
