import type { LayersModel } from '@tensorflow/tfjs-layers';
import {
  type ForecastInput,
  type ForecastOutput,
  MAX_HISTORY,
  MIN_HISTORY,
} from '../../../common/forecast.ts';
import { resolvePackagePath } from '../../../common/package-root.ts';
import { computeBacktestMetrics, findBacktestOrigin } from '../../algorithms/forecast/backtest.ts';
import {
  type Bucket,
  countNonEmptyBuckets,
  getItem,
  HORIZONS,
  mapHorizons,
  toBuckets,
} from '../../algorithms/forecast/buckets.ts';
import { mixForecasts, runSmoothers, SMOOTHER_COUNT } from '../../algorithms/forecast/ensemble.ts';
import { extractFeatures, FEATURE_COUNT } from '../../algorithms/forecast/features.ts';
import { createPointBuilder } from '../../algorithms/forecast/intervals.ts';
import { loadNetwork, predictWindows, WINDOW_SIZE } from './network.ts';

export const MIXER_SHAPE = { inputs: FEATURE_COUNT, outputs: HORIZONS.length * SMOOTHER_COUNT };
export const MIXER_FILE = resolvePackagePath('models/forecast/weights.bin');
const WARM_UP_RUNS = 3;

/**
 * Returns the forecasts after bucket `origin` and after each later one, each computed without any
 * later bucket. At least five buckets up to `origin` must be non-empty.
 */
export function replayForecasts(network: LayersModel, series: Bucket[], origin: number) {
  const leadingEmptyCount = series.findIndex((bucket) => bucket.size > 0);
  const buckets = series.slice(leadingEmptyCount);
  const first = origin - leadingEmptyCount;
  const paths = runSmoothers(buckets);
  const pointBuilders = mapHorizons((horizon) => createPointBuilder(buckets, paths[0], horizon));
  const rows = extractFeatures(buckets, paths, first - WINDOW_SIZE + 1);
  return predictWindows(network, rows).map((logits, offset) => {
    // `mixForecasts` normalizes its result, which makes this a softmax for each horizon.
    const means = mixForecasts(paths, first + offset, logits.map(Math.exp));
    return mapHorizons((horizon) => pointBuilders[horizon](means[horizon], first + offset));
  });
}

let network: Promise<LayersModel> | undefined;

export async function runForecast({ history }: ForecastInput): Promise<ForecastOutput> {
  const buckets = toBuckets(history.slice(-MAX_HISTORY));
  if (countNonEmptyBuckets(buckets) < MIN_HISTORY) return { points: [], trackRecord: null };
  network ??= loadNetwork(MIXER_SHAPE, MIXER_FILE);
  const origin = findBacktestOrigin(buckets);
  const forecasts = replayForecasts(await network, buckets, origin ?? buckets.length - 1);
  return {
    points: getItem(forecasts, forecasts.length - 1),
    trackRecord: origin === undefined ? null : computeBacktestMetrics(buckets, forecasts, origin),
  };
}

/** Loads the network and triggers JIT compilation, so that the first request waits for neither. */
export async function warmUpForecast(): Promise<void> {
  const history = Array.from({ length: MAX_HISTORY }, (_, index) => {
    return { favor: 20 + (index % 7), neutral: 10, against: 15 + (index % 3) };
  });
  for (let run = 0; run < WARM_UP_RUNS; run++) await runForecast({ history });
}
