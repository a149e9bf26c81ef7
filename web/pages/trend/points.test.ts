import { expect, test } from 'vitest';
import { buildBucketFilter, buildTrendPoints, findSelectedIndex } from './points.ts';

const toMarchDate = (day) => new Date(Date.UTC(2024, 2, day)).toISOString();
const createPeriod = (day, offset) => ({ t: toMarchDate(day), end: toMarchDate(day + 1), offset });
const SHARES = { favor: 0.5, neutral: 0.25, against: 0.25 };
const createBucket = (day, offset, shares = SHARES) => ({
  ...createPeriod(day, offset),
  shares,
  interval: null,
});
const trend = {
  start: toMarchDate(3),
  buckets: [createBucket(1, -2), createBucket(2, -1, null), createBucket(3, 1)],
};
const forecast = { points: [createPeriod(3, 1), createPeriod(4, 2)] };

test('forecast points merge with observed buckets and extend past them', () => {
  const parts = buildTrendPoints(trend, forecast).map((point) => [
    !!point.bucket,
    !!point.forecast,
  ]);
  expect(parts.slice(1)).toEqual([
    [true, false],
    [true, true],
    [false, true],
  ]);
});

test('a forecast with a different start is ignored', () => {
  const points = buildTrendPoints({ ...trend, start: toMarchDate(2) }, forecast);
  expect(points.filter((point) => point.forecast)).toEqual([]);
});

test('corrected shares replace only the buckets that they name', () => {
  const shares = { favor: 1, neutral: 0, against: 0 };
  const points = buildTrendPoints(trend, undefined, {
    buckets: [{ t: toMarchDate(3), shares, interval: null }],
  });
  expect(points.map((point) => point.bucket.shares)).toEqual([SHARES, null, shares]);
});

test('a shifted forecast still sums to 1, inside its intervals', () => {
  const low = { favor: 0.375, neutral: 0.125, against: 0.125 };
  const high = { favor: 0.75, neutral: 0.5, against: 0.5 };
  const unshifted = { points: [{ ...createPeriod(3, 1), ...SHARES, low, high }] };
  const forecastShift = { favor: 0.5, neutral: 0, against: -0.5 };
  const { forecast } = buildTrendPoints(trend, unshifted, { buckets: [], forecastShift })[2];
  expect(forecast).toMatchObject({
    ...{ favor: 0.8, neutral: 0.2, against: 0 },
    low: { favor: expect.closeTo(0.675), against: 0 },
    high: { favor: 1, against: 0.25 },
  });
});

test('the selection defaults to the latest historical bucket with shares', () => {
  const points = buildTrendPoints(trend, forecast).map((point) => ({
    ...point,
    bucket: point.bucket && { ...point.bucket, counts: SHARES, pending: 0, unjudged: 0 },
  }));
  expect([toMarchDate(4), toMarchDate(20), null].map((t) => findSelectedIndex(points, t))).toEqual([
    3, 0, 0,
  ]);
});

test("a bucket's filter is truncated to the dates of the query", () => {
  const view = { trend, query: { from: '2024-03-01T12:00', to: '2024-03-03T06:00' } };
  expect(trend.buckets.map((point) => buildBucketFilter(point, view))).toEqual([
    { from: '2024-03-01T12:00', to: toMarchDate(2) },
    { from: toMarchDate(2), to: toMarchDate(3) },
    { from: toMarchDate(3), to: '2024-03-03T06:00' },
  ]);
});
