/** Models of a level forecast's residuals. Each returns that forecast with a correction added. */
import type { PerStance } from '../../../common/stances.ts';
import {
  type Bucket,
  type ForecastPath,
  getForecast,
  getItem,
  type Horizon,
  mapHorizons,
} from './buckets.ts';
import { RunningMean } from './running-mean.ts';
import {
  addShares,
  combineShares,
  computeShareError,
  dotShares,
  MIN_ERROR,
  normalizeShares,
  subtractShares,
  ZERO_PER_STANCE,
} from './shares.ts';

interface Residual {
  /** The actual shares minus the forecast. */
  error: PerStance;
  /** Lower for a small bucket and for an outlier. Weighted errors have a magnitude of about 1. */
  weight: number;
}

/** A model for one horizon, fitted online. */
interface ResidualModel {
  update(residual: Residual, index: number): void;
  /** `forecast` is the level's forecast after bucket `index`. */
  correct(forecast: PerStance, index: number): PerStance;
}

export function correctLevel(
  buckets: Bucket[],
  level: ForecastPath,
  createModel: (horizon: Horizon) => ResidualModel,
): ForecastPath {
  const [next, afterNext] = mapHorizons((horizon) => {
    const model = createModel(horizon);
    const typicalError = new RunningMean(0.95);
    const meanLogSize = new RunningMean(0.95);
    return buckets.map(({ size, shares }, index) => {
      const forecast = getForecast(level, index, horizon);
      if (size > 0 && forecast) {
        const error = computeShareError(shares, forecast) + MIN_ERROR;
        typicalError.add(error);
        meanLogSize.add(Math.log(size));
        const sizeWeight = 2 / (1 + Math.exp(meanLogSize.value) / size);
        const scale = 3 * typicalError.value * Math.max(typicalError.value / 2, error);
        const weight = sizeWeight / scale;
        model.update({ error: subtractShares(shares, forecast), weight }, index);
      }
      return normalizeShares(model.correct(getItem(level, index)[horizon], index));
    });
  });
  return next.map((forecast, index) => [forecast, getItem(afterNext, index)]);
}

/** In buckets: a day, a week or a year at the usual bucket lengths, and their first harmonics. */
const PERIODS = [2, 7 / 3, 3, 3.5, 4, 6, 7, 8, 12, 24, 48, 72, 96, 144, 168];
const SEASONAL_DISCOUNT = 0.997;
const MIN_SIGNAL_TO_NOISE = 2.5;

/** Adds the harmonics whose power in a running periodogram exceeds `MIN_SIGNAL_TO_NOISE`. */
export function createSeasonalModel(horizon: Horizon): ResidualModel {
  const harmonics = PERIODS.map((period) => ({
    period,
    cos: ZERO_PER_STANCE,
    sin: ZERO_PER_STANCE,
  }));
  let weightSum = 0;
  let noise = 0;
  return {
    update({ error, weight }, index) {
      weightSum = weightSum * SEASONAL_DISCOUNT + weight;
      noise = noise * SEASONAL_DISCOUNT ** 2 + weight ** 2 * dotShares(error, error);
      for (const sums of harmonics) {
        const angle = (2 * Math.PI * index) / sums.period;
        sums.cos = combineShares(sums.cos, SEASONAL_DISCOUNT, error, weight * Math.cos(angle));
        sums.sin = combineShares(sums.sin, SEASONAL_DISCOUNT, error, weight * Math.sin(angle));
      }
    },
    correct(forecast, index) {
      const minPower = MIN_SIGNAL_TO_NOISE * noise;
      return harmonics.reduce((sum, { period, cos, sin }) => {
        const power = dotShares(cos, cos) + dotShares(sin, sin);
        if (index < 1.5 * period || power <= minPower) return sum;
        // Period 2 has no sine component, so its cosine already has the full amplitude.
        const gain = ((period === 2 ? 1 : 2) * (1 - minPower / power)) / weightSum;
        const angle = (2 * Math.PI * (index + 1 + horizon)) / period;
        return addShares(sum, combineShares(cos, Math.cos(angle), sin, Math.sin(angle)), gain);
      }, forecast);
    },
  };
}

const RIDGE_DISCOUNT = 0.996;
/** Keeps the correction near 0 for a short series, until its history favors another path. */
const RIDGE_PENALTY = 15;

/** A running ridge regression of the residuals on the deviations of `paths` from `level`. */
export function createRidgeModel(
  level: ForecastPath,
  paths: ForecastPath[],
  horizon: Horizon,
): ResidualModel {
  // A row of the normal equations per path: `products` is X'X, and `moment` is X'y.
  const rows = paths.map((path) => {
    return { path, coefficient: 0, moment: 0, products: new Float64Array(paths.length) };
  });
  const getDeviation = (path: ForecastPath, index: number) =>
    subtractShares(getItem(path, index)[horizon], getItem(level, index)[horizon]);
  return {
    // One Gauss-Seidel iteration is enough, because the solution changes little per bucket.
    update({ error, weight }, index) {
      const deviations = paths.map((path) => getDeviation(path, index - 1 - horizon));
      rows.forEach((row, rowIndex) => {
        const deviation = getItem(deviations, rowIndex);
        row.moment = row.moment * RIDGE_DISCOUNT + weight * dotShares(deviation, error);
        let unexplained = row.moment;
        rows.forEach(({ coefficient }, column) => {
          const product = weight * dotShares(deviation, deviations[column] as PerStance);
          const sum = (row.products[column] as number) * RIDGE_DISCOUNT + product;
          row.products[column] = sum;
          if (column !== rowIndex) unexplained -= sum * coefficient;
        });
        row.coefficient = unexplained / ((row.products[rowIndex] as number) + RIDGE_PENALTY);
      });
    },
    correct: (forecast, index) =>
      rows.reduce(
        (sum, row) => addShares(sum, getDeviation(row.path, index), row.coefficient),
        forecast,
      ),
  };
}
