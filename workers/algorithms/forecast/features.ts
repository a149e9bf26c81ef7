import { mapStances, type PerStance, sumStanceCounts } from '../../../common/stances.ts';
import { type Bucket, getForecast, getItem, HORIZONS } from './buckets.ts';
import { SMOOTHER_COUNT, type SmootherPaths } from './ensemble.ts';
import { RunningMean } from './running-mean.ts';
import {
  computeShareError,
  dotShares,
  MIN_ERROR,
  subtractShares,
  ZERO_PER_STANCE,
} from './shares.ts';

export const FEATURE_COUNT = 12 + 3 * SMOOTHER_COUNT;

/** The mean absolute error of a bucket of `size` posts that is due to sampling alone. */
function estimateSamplingError(shares: PerStance, size: number): number {
  const errors = mapStances((s) => Math.sqrt(Math.max(0, shares[s] * (1 - shares[s])) / size));
  return (0.8 * sumStanceCounts(errors)) / 3 + MIN_ERROR;
}

/** Bounded to -2..2, so that no series lies far outside the training range. */
function computeLogRatio(a: number, b: number): number {
  return 2 * Math.tanh(Math.log((a + MIN_ERROR) / (b + MIN_ERROR)) / 2);
}

/**
 * Returns the network's input for each bucket from `startIndex`. The features omit the shares'
 * levels and which stance changed, and scale errors by the typical one, to generalize across series.
 */
export function extractFeatures(buckets: Bucket[], paths: SmootherPaths, startIndex: number) {
  const [reference] = paths;
  const records = paths.map((path) => ({ path, errors: new RunningMean(0.985), latest: 0 }));
  const typicalError = new RunningMean(0.95);
  const recentError = new RunningMean(0.6);
  const noise = new RunningMean(0.95);
  const meanLogSize = new RunningMean(0.9, Math.log(getItem(buckets, 0).size));
  const logSizeDeviation = new RunningMean(0.95);
  const momentum = new RunningMean(0.97);
  const rows: number[][] = [];
  let residual = ZERO_PER_STANCE;
  let emptyCount = 0;

  buckets.forEach(({ size, shares }, index) => {
    const expected = size > 0 ? getForecast(reference, index, 0) : undefined;

    const logSizeChange = size > 0 ? Math.log(size) - meanLogSize.value : 0;
    let residualCorrelation = 0;
    let errorToTypical = 0;
    let errorToNoise = 0;
    emptyCount = size > 0 ? 0 : emptyCount + 1;
    if (expected) {
      const error = computeShareError(shares, expected);
      const samplingError = estimateSamplingError(expected, size);
      errorToTypical = computeLogRatio(error, typicalError.value);
      errorToNoise = computeLogRatio(error, samplingError);
      typicalError.add(error);
      recentError.add(error);
      noise.add(samplingError);
      meanLogSize.add(Math.log(size));
      logSizeDeviation.add(Math.abs(logSizeChange));
      const previous = residual;
      residual = subtractShares(shares, expected);
      const variance = 6 * (typicalError.value + MIN_ERROR) ** 2;
      residualCorrelation = Math.tanh(dotShares(residual, previous) / variance);
      momentum.add(residualCorrelation);
      for (const record of records) {
        for (const horizon of HORIZONS) {
          const forecast = getForecast(record.path, index, horizon);
          if (forecast) record.errors.add(computeShareError(shares, forecast));
        }
        record.latest = computeShareError(shares, getItem(record.path, index - 1)[0]) - error;
      }
    }
    if (index < startIndex) return;

    const scale = typicalError.value + MIN_ERROR;
    const [referenceForecast] = getItem(reference, index);
    const referenceErrors = getItem(records, 0).errors;
    const certainty = Math.sqrt(referenceErrors.weight);
    const row = [
      Math.tanh(emptyCount),
      certainty / 3 - 1.5,
      Math.tanh((meanLogSize.value - 5) / 4) * 2,
      Math.tanh(logSizeChange / 2) * 3,
      logSizeDeviation.value < 2 ? logSizeDeviation.value * 2 - 1 : 3,
      computeLogRatio(typicalError.value, noise.value) * 2 - 1,
      computeLogRatio(recentError.value, typicalError.value) * 2,
      errorToTypical,
      errorToNoise,
      residualCorrelation * 2,
      momentum.value * certainty,
      computeLogRatio(typicalError.value, 0.03),
    ];
    for (const { path, errors, latest } of records) {
      const deviation = computeShareError(getItem(path, index)[0], referenceForecast);
      row.push(
        Math.asinh(computeLogRatio(errors.value, referenceErrors.value) * certainty * 2),
        expected ? Math.asinh((2 * latest) / scale) : 0,
        Math.asinh((3 * deviation) / scale) - 0.8,
      );
    }
    rows.push(row);
  });
  return rows;
}
