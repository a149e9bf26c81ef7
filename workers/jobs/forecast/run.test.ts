import * as tf from '@tensorflow/tfjs-core';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { STANCES, sumStanceCounts } from '../../../common/stances.ts';
import { createSampler } from '../../../models/forecast/recipe/sampler.ts';
import { toBuckets } from '../../algorithms/forecast/buckets.ts';
import { ZERO_PER_STANCE } from '../../algorithms/forecast/shares.ts';
import { computeMean } from '../../algorithms/math/matrix.ts';
import { loadNetwork } from './network.ts';
import { MIXER_FILE, MIXER_SHAPE, replayForecasts, runForecast, warmUpForecast } from './run.ts';

const listenerCount = process.listenerCount('uncaughtException');

/** Samples `length` buckets of `size` posts, with the favor share that `getFavorShare` returns. */
function sampleHistory(length, size, getFavorShare) {
  const random = createSampler(5);
  return Array.from({ length }, (_, index) => {
    const favor = getFavorShare(index);
    return random.counts(size, { favor, neutral: 0.2, against: 0.8 - favor });
  });
}

const count = fc.oneof(fc.nat(3), fc.nat(500), fc.double({ min: 0, max: 1e15, noNaN: true }));
const bucket = fc.record({ favor: count, neutral: count, against: count });
const nonEmptyBucket = bucket.filter((counts) => sumStanceCounts(counts) > 0);
const anyBucket = fc.oneof(bucket, fc.constant(ZERO_PER_STANCE));
const anyBuckets = fc.array(anyBucket, { maxLength: 40, size: 'max' });
const start = fc.array(nonEmptyBucket, { minLength: 5, maxLength: 8 });

test('any history gives shares that sum to 1, each inside its interval', async () => {
  const property = fc.property(anyBuckets, start, anyBuckets, async (...parts) => {
    const { points, trackRecord } = await runForecast({ history: parts.flat() });
    expect(points).toHaveLength(2);
    for (const point of points) {
      expect(sumStanceCounts(point)).toBeCloseTo(1, 12);
      for (const stance of STANCES) {
        const bounds = [0, point.low[stance], point[stance], point.high[stance], 1];
        expect(bounds.slice(1).every((value, index) => value >= bounds[index])).toBe(true);
      }
    }
    expect(Object.values(trackRecord ?? {}).every(Number.isFinite)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a backtested forecast equals the output of the job at that origin', async () => {
  const network = await loadNetwork(MIXER_SHAPE, MIXER_FILE);
  const property = fc.property(start, anyBuckets, anyBuckets, async (first, rest, future) => {
    const history = [ZERO_PER_STANCE, ...first, ...rest];
    const buckets = toBuckets([...history, ...future]);
    const [replayed] = replayForecasts(network, buckets, history.length - 1);
    expect(replayed).toEqual((await runForecast({ history })).points);
  });
  await fc.assert(property, { seed: 2, numRuns: 30 });
});

test('needs five buckets with posts, and fifteen for backtest metrics', async () => {
  const createGappedHistory = (length) =>
    sampleHistory(length, 50, () => 0.5).flatMap((counts) => [ZERO_PER_STANCE, counts]);
  const run = (length) => runForecast({ history: createGappedHistory(length) });
  expect(await run(0)).toEqual({ points: [], trackRecord: null });
  expect(await run(4)).toEqual({ points: [], trackRecord: null });
  expect((await run(5)).points).toHaveLength(2);
  expect((await run(14)).trackRecord).toBeNull();
  expect((await run(15)).trackRecord).not.toBeNull();
});

test('a constant series has a constant forecast, with wider intervals for smaller buckets', async () => {
  const widths = [];
  for (const size of [10, 100, 10_000]) {
    const history = Array(30).fill({ favor: size / 2, neutral: size / 5, against: size * 0.3 });
    const [next] = (await runForecast({ history })).points;
    expect(next.favor).toBeCloseTo(0.5, 1);
    widths.push(next.high.favor - next.low.favor);
  }
  expect(widths[0]).toBeGreaterThan(2.5 * widths[1]);
  expect(widths[1]).toBeGreaterThan(5 * widths[2]);
});

test('intervals widen while buckets stay empty', async () => {
  const history = sampleHistory(40, 2000, (index) => 0.4 + 0.1 * Math.sin(index / 2));
  const getIntervalWidth = async (emptyCount) => {
    const emptyBuckets = Array(emptyCount).fill(ZERO_PER_STANCE);
    const [next] = (await runForecast({ history: [...history, ...emptyBuckets] })).points;
    return next.high.favor - next.low.favor;
  };
  expect(await getIntervalWidth(20)).toBeGreaterThan(1.5 * (await getIntervalWidth(0)));
});

test('follows a lasting shift, but not one small outlier bucket', async () => {
  const shifted = sampleHistory(44, 400, (index) => (index < 40 ? 0.3 : 0.6));
  expect((await runForecast({ history: shifted })).points[0].favor).toBeGreaterThan(0.53);
  const withOutlier = [...sampleHistory(40, 400, () => 0.3), { favor: 2, neutral: 0, against: 0 }];
  expect((await runForecast({ history: withOutlier })).points[0].favor).toBeLessThan(0.4);
});

test('beats smoothing in the backtest of a daily cycle', async () => {
  const getFavorShare = (hour) => 0.4 + 0.15 * Math.sin((2 * Math.PI * hour) / 24);
  const history = sampleHistory(400, 500, getFavorShare);
  const { trackRecord } = await runForecast({ history });
  expect(trackRecord.origins).toBe(60);
  expect(trackRecord.lstm).toBeLessThan(0.7 * trackRecord.smoothing);
});

test('the persistence metric is the error of repeating the last bucket', async () => {
  const history = Array.from({ length: 20 }, (_, index) => {
    const favor = index % 2 ? 30 : 60;
    return { favor, neutral: 0, against: 100 - favor };
  });
  // Six one-step forecasts have an error of 0.3 in two shares; five two-step forecasts are exact.
  expect((await runForecast({ history })).trackRecord).toMatchObject({
    origins: 6,
    persistence: expect.closeTo((6 * 0.2) / 11, 10),
  });
});

test.each([15, 2000])('four in five shares fall in the interval, at %i posts', async (size) => {
  const history = sampleHistory(600, size, (index) => 0.4 + 0.1 * Math.sin(index ** 1.3));
  const buckets = toBuckets(history);
  const network = await loadNetwork(MIXER_SHAPE, MIXER_FILE);
  const forecasts = replayForecasts(network, buckets.slice(0, -1), 99);
  const hits = forecasts.flatMap(([{ low, high }], offset) => {
    const { shares } = buckets[100 + offset];
    return STANCES.map((s) => Number(low[s] <= shares[s] && shares[s] <= high[s]));
  });
  expect(computeMean(hits)).toBeCloseTo(0.8, 1);
});

test('is deterministic, and leaks no tensor or process handler', async () => {
  await warmUpForecast();
  const tensorCount = tf.memory().numTensors;
  const history = sampleHistory(50, 80, () => 0.4);
  expect(await runForecast({ history })).toEqual(await runForecast({ history }));
  expect(tf.memory().numTensors).toBe(tensorCount);
  expect(process.listenerCount('uncaughtException')).toBe(listenerCount);
});
