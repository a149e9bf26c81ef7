import * as tf from '@tensorflow/tfjs-core';
import type { LayersModel } from '@tensorflow/tfjs-layers';
import { resolvePackagePath } from '../../../common/package-root.ts';
import { STANCES, sumStanceCounts } from '../../../common/stances.ts';
import {
  alignForecasts,
  forecastByPersistence,
} from '../../../workers/algorithms/forecast/backtest.ts';
import {
  type Bucket,
  getItem,
  HORIZONS,
  mapHorizons,
  toBuckets,
} from '../../../workers/algorithms/forecast/buckets.ts';
import { runSmoothers, SMOOTHER_COUNT } from '../../../workers/algorithms/forecast/ensemble.ts';
import { extractFeatures } from '../../../workers/algorithms/forecast/features.ts';
import { computeShareError, normalizeShares } from '../../../workers/algorithms/forecast/shares.ts';
import { computeMean } from '../../../workers/algorithms/math/matrix.ts';
import { predictWindows, WINDOW_SIZE } from '../../../workers/jobs/forecast/network.ts';
import type { Example, Task } from './fit.ts';
import type { TrainingSeries } from './simulate.ts';

/** Taken from a series' end, so that long series do not dominate the training set. */
const MAX_EXAMPLES = 70;
/** Bounds the loss weight of a nearly constant series. */
const MIN_SCALE = 0.002;

/** An example's target is each smoother's scaled error, by horizon and stance. */
function buildExamples({ history, truth }: TrainingSeries): Example[] {
  const leadingEmptyCount = history.findIndex((counts) => sumStanceCounts(counts) > 0);
  if (leadingEmptyCount < 0) return [];
  const buckets = toBuckets(history.slice(leadingEmptyCount));
  const first = Math.max(WINDOW_SIZE - 1, buckets.length - 2 - MAX_EXAMPLES);
  const paths = runSmoothers(buckets);
  const [reference] = paths;
  const trueShares = truth.slice(leadingEmptyCount);
  const rows = extractFeatures(buckets, paths, first - WINDOW_SIZE + 1);
  const past = alignForecasts(buckets, reference.slice(first), first);
  const errors = past.map(({ index, forecast, actual }) =>
    Math.max(
      computeShareError(forecast, actual),
      computeShareError(forecast, getItem(trueShares, index)),
    ),
  );
  const scale = computeMean(errors) + MIN_SCALE;

  return buckets.slice(first, -2).map((_, offset) => {
    const index = first + offset;
    const target: number[] = [];
    for (const horizon of HORIZONS) {
      const shares = getItem(trueShares, index + 1 + horizon);
      const hasPosts = getItem(buckets, index + 1 + horizon).size > 0;
      for (const stance of STANCES) {
        // Scaled by the series' own error, and lower for an unpredictable shock.
        const shock = getItem(reference, index)[horizon][stance] - shares[stance];
        const weight = hasPosts ? 1 / Math.sqrt(scale * Math.hypot(0.6 * scale, shock)) : 0;
        for (const path of paths) {
          target.push((getItem(path, index)[horizon][stance] - shares[stance]) * weight);
        }
      }
    }
    return { window: rows.slice(offset, offset + WINDOW_SIZE), target };
  });
}

/** The shipped network outputs softmax weights, so its error is a mix of the smoothers' errors. */
export function createMixerTask(nextSeries: () => TrainingSeries): Task {
  return {
    sampleExamples: () => buildExamples(nextSeries()),
    computeErrors(outputs, targets) {
      const weights = tf.softmax(tf.reshape(outputs, [-1, 1, SMOOTHER_COUNT]));
      return tf.sum(tf.mul(tf.reshape(targets, [-1, STANCES.length, SMOOTHER_COUNT]), weights), -1);
    },
  };
}

export const PLAIN_SHAPE = { inputs: STANCES.length, outputs: 2 * STANCES.length };
export const PLAIN_FILE = resolvePackagePath('models/forecast/recipe/plain.bin');

/** Raw shares. An empty bucket repeats the one before it. */
function buildRows(buckets: Bucket[]): number[][] {
  return forecastByPersistence(buckets).map(([shares]) => STANCES.map((stance) => shares[stance]));
}

/** The paper's network, as a baseline: the shares of five buckets in, those of the next two out. */
export function createPlainTask(nextSeries: () => TrainingSeries): Task {
  return {
    sampleExamples() {
      const rows = buildRows(toBuckets(nextSeries().history)).slice(-60);
      return rows.slice(WINDOW_SIZE + 1).map((_, start) => ({
        window: rows.slice(start, start + WINDOW_SIZE),
        target: rows.slice(start + WINDOW_SIZE, start + WINDOW_SIZE + 2).flat(),
      }));
    },
    computeErrors: (outputs, targets) => tf.sub(outputs, targets),
  };
}

export function replayPlain(network: LayersModel, buckets: Bucket[], origin: number) {
  const rows = buildRows(buckets).slice(origin - WINDOW_SIZE + 1);
  return predictWindows(network, rows).map((outputs) =>
    mapHorizons((horizon) => {
      const [favor = 0, neutral = 0, against = 0] = outputs.slice(horizon * STANCES.length);
      return normalizeShares({ favor, neutral, against });
    }),
  );
}
