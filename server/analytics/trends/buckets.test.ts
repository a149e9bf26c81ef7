import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY_MS, HOUR_MS } from '../../../common/time.ts';
import { computeBucketEdges, getBucketStart, isGranularity, parseGranularity } from './buckets.ts';

function getEdges(from, to, granularity, zone) {
  const parseDate = (text) => Temporal.PlainDate.from(text).toZonedDateTime(zone).epochMilliseconds;
  return computeBucketEdges(parseDate(from), parseDate(to), parseGranularity(granularity), zone);
}
const getHours = (edges) => edges.slice(1).map((edge, index) => (edge - edges[index]) / HOUR_MS);

test.each([
  ['1d', '2024-03-09', '2024-03-12', [24, 23, 24]],
  ['1d', '2024-11-02', '2024-11-05', [24, 25, 24]],
  ['6h', '2024-03-10', '2024-03-11', [5, 6, 6, 6]],
  ['1h', '2024-11-03', '2024-11-04', Array(25).fill(1)],
])('%s buckets from %s follow the offset transition', (granularity, from, to, expected) => {
  expect(getHours(getEdges(from, to, granularity, 'America/New_York'))).toEqual(expected);
});

test('a time zone alias that Temporal rejects has buckets', () => {
  const start = getBucketStart(Date.parse('2024-01-15T12:00Z'), parseGranularity('1d'), 'PST');
  expect(start).toBe(Date.parse('2024-01-15T08:00Z'));
});

test.each([
  ['1w', '2024-03-06', '2024-03-12', ['2024-03-04', '2024-03-11', '2024-03-18']],
  ['1mo', '2023-01-31', '2023-03-02', ['2023-01-01', '2023-02-01', '2023-03-01', '2023-04-01']],
])('%s buckets start on the first day of their unit', (granularity, from, to, dates) => {
  const expected = dates.map((date) => Date.parse(`${date}T00:00+08:00`));
  expect(getEdges(from, to, granularity, 'Asia/Shanghai')).toEqual(expected);
});

test('getBucketStart agrees with computeBucketEdges around offset transitions', async () => {
  const zones = [
    'UTC',
    'Asia/Kathmandu',
    'Europe/Berlin',
    'America/Sao_Paulo',
    'America/Havana',
    'Australia/Lord_Howe',
  ];
  const transitionDates = [
    '2017-03-12',
    '2017-03-26',
    '2017-04-01',
    '2017-09-30',
    '2017-10-15',
    '2017-10-29',
    '2017-11-05',
    '2018-02-18',
  ];
  await fc.assert(
    fc.property(
      fc.constantFrom(...zones),
      fc.constantFrom('10m', '30m', '1h', '2h', '6h', '1d', '3d', '1w', '1mo'),
      fc.constantFrom(...transitionDates.map(Date.parse)),
      fc.integer({ min: 0, max: DAY_MS }),
      (zone, granularity, day, offsetMs) => {
        const interval = parseGranularity(granularity);
        const margin = 3 * interval.ms;
        const edges = computeBucketEdges(day - margin, day + DAY_MS + margin, interval, zone);
        expect(getHours(edges).every((hours) => hours > 0)).toBe(true);
        expect(edges.findLast((edge) => edge <= day + offsetMs)).toBe(
          getBucketStart(day + offsetMs, interval, zone),
        );
      },
    ),
    { seed: 1, numRuns: 600 },
  );
});

test.each(['', '5m', '7h', '0d', '1y', '45m'])('"%s" is not a granularity', (granularity) => {
  expect(isGranularity(granularity)).toBe(false);
});
