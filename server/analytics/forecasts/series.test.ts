import { expect, test } from 'vitest';
import { buildHistory, formatForecastTime, series } from './series.ts';

const parseSeries = (step, times) =>
  series.parse({
    name: 'x',
    step,
    points: times.map((t, index) => ({ t, favor: index + 1, neutral: 0, against: 0 })),
  });
const getFavorCounts = (step, times) =>
  buildHistory(parseSeries(step, times)).map((counts) => counts.favor);

test.each([
  ['1mo', '2023-12-01', '2024-01-01', '2024-02-01'],
  ['1mo', '2024-01-31', '2024-02-29', '2024-03-31'],
  ['1mo', '2024-02-01T00:00:00+08:00', '2024-03-01T00:00:00+08:00', '2024-04-01T00:00:00+08:00'],
  ['1mo', '2023-12', '2024-01-01', '2024-02-01'],
  ['1y', '2023', '2024-01-01', '2025-01-01'],
  ['1w', '2024-W18', '2024-05-06', '2024-05-13'],
  ['1d', '2024-122', '2024-05-02', '2024-05-03'],
  ['1h', '2024-01-01T24:00', '2024-01-02T01:00:00', '2024-01-02T02:00:00'],
  ['4w', '2024-01-01', '2024-01-29', '2024-02-26'],
  ['1y', '2023-01-01', '2024-01-01', '2025-01-01'],
  ['12h', '2024-01-01', '2024-01-01T12:00:00', '2024-01-02T00:00:00'],
  ['1h', '2024-03-10T01:00:00-05:00', '2024-03-10T02:00:00-05:00', '2024-03-10T03:00:00-05:00'],
  ['1h', '2024-01-01T00:00:00+00:00', '2024-01-01T01:00:00+00:00', '2024-01-01T02:00:00+00:00'],
  ['10m', '2024-01-01T23:40:00Z', '2024-01-01T23:50:00Z', '2024-01-02T00:00:00Z'],
])('formats the forecast times at step %s after %s', (step, last, ...next) => {
  expect([1, 2].map((steps) => formatForecastTime(parseSeries(step, [last]), steps))).toEqual(next);
});

test.each([
  ['1mo', ['2023-05-01', '2023-01-01', '2023-02-01'], [2, 3, 0, 0, 1]],
  ['1d', ['2024-03-10T00:00-05:00', '2024-03-11T00:00-04:00'], [1, 2]],
  ['1m', ['1024-01-01', '2024-01-01'], [2]],
])('sorts points and fills missing buckets with zeros at step %s', (step, times, expected) => {
  expect(getFavorCounts(step, times)).toEqual(expected);
});

test('rejects a duplicate bucket, an invalid step and an invalid time', () => {
  expect(() => getFavorCounts('1w', ['2024-01-01', '2024-01-02'])).toThrow(
    'less than a step apart',
  );
  expect(() => parseSeries('daily', [])).toThrow('Give a step');
  for (const t of ['2024-02-30', '08:00', '2024-W54']) {
    expect(() => parseSeries('1d', [t])).toThrow('Give a time');
  }
});
