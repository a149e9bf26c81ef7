import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY_MS, HOUR_MS } from '../../../../common/time.ts';
import { buildEpisodes } from './episodes.ts';
import { evaluateWindows } from './evaluate-windows.ts';
import { condition } from './schema.ts';
import { selectWindowSize } from './windows.ts';

const SHIFT = { kind: 'shift' };
const VOLUME = { kind: 'volume' };
const THRESHOLD = { kind: 'threshold', stance: 'against', direction: 'above', share: 0.5 };

const buildWindow = (against, posts = 200, pending = 0) => ({
  counts: {
    against: against * posts,
    favor: ((1 - against) * posts) / 2,
    neutral: ((1 - against) * posts) / 2,
  },
  pending,
  unjudged: 0,
});
const buildSeries = (count, build) => Array.from({ length: count }, (_, index) => build(index));
const repeatWindow = (count, ...parameters) => buildSeries(count, () => buildWindow(...parameters));
const evaluateRule = (rule, windows) => evaluateWindows(condition.parse(rule), windows, HOUR_MS);
const listEpisodes = (rule, windows) => buildEpisodes(evaluateRule(rule, windows), 0, HOUR_MS);

test('a sustained shift is one alert, which ends when the baseline reaches the new level', () => {
  const windows = [...repeatWindow(30, 0.3), ...repeatWindow(30, 0.5)];
  const [alert, ...others] = listEpisodes(SHIFT, windows);
  expect(others).toEqual([]);
  expect(alert.finding).toMatchObject({ stance: 'against', usual: expect.closeTo(0.3) });
  expect(alert.startedAt / HOUR_MS).toBeOneOf([31, 32, 33]);
  expect(alert.endedAt / HOUR_MS).toBeLessThan(42);
});

test('the same shift raises no alert in a topic with high variance', () => {
  const volatile = buildSeries(120, (index) => buildWindow(Math.floor(index / 5) % 2 ? 0.5 : 0.3));
  const episodes = listEpisodes(SHIFT, volatile);
  expect(episodes.filter(({ startedAt }) => startedAt > 60 * HOUR_MS)).toEqual([]);
});

test('a small change is not a shift at any sample size', () => {
  const windows = [...repeatWindow(30, 0.3, 1e6), ...repeatWindow(9, 0.36, 1e6)];
  expect(listEpisodes(SHIFT, windows)).toEqual([]);
});

test('partly scored windows neither start an alert nor end one', () => {
  const biased = repeatWindow(30, 0.9, 100, 100);
  expect(listEpisodes(SHIFT, [...repeatWindow(30, 0.3), ...biased])).toEqual([]);
  expect(listEpisodes(THRESHOLD, biased)).toEqual([]);
  expect(listEpisodes(THRESHOLD, [buildWindow(0.51, 200, 9)])).toEqual([]);
  expect(listEpisodes(THRESHOLD, [buildWindow(0.6), ...biased, buildWindow(0.6)])).toHaveLength(1);
});

test('oscillation around the threshold, or a low-volume period, stays one episode', () => {
  const oscillating = buildSeries(20, (index) => buildWindow(index % 2 ? 0.49 : 0.51));
  const firing = buildWindow(0.6);
  expect(listEpisodes(THRESHOLD, [...oscillating, ...repeatWindow(8, 0, 2), firing])).toHaveLength(
    1,
  );
  expect(listEpisodes(THRESHOLD, [firing, ...repeatWindow(3, 0.3), firing])).toHaveLength(2);
});

test('a daily peak and the start of collection are not spikes, but an off-peak burst is', () => {
  const days = buildSeries(96, (index) => buildWindow(0.3, index % 24 === 20 ? 900 : 40));
  expect(listEpisodes(VOLUME, [...repeatWindow(50, 0, 0), ...days])).toEqual([]);
  expect(listEpisodes(VOLUME, [...days, buildWindow(0.3, 20, 180)])).toMatchObject([
    { finding: { value: 200, usual: 40 } },
  ]);
});

test('a result never depends on later windows, and contains only finite numbers', async () => {
  const counts = fc.record({ favor: fc.nat(300), neutral: fc.nat(3), against: fc.nat(300) });
  const windows = fc.array(fc.record({ counts, pending: fc.nat(8), unjudged: fc.nat(2) }), {
    maxLength: 60,
    size: 'max',
  });
  const rules = fc.constantFrom(SHIFT, VOLUME, THRESHOLD);
  await fc.assert(
    fc.property(rules, windows, fc.nat(60), (rule, series, length) => {
      const results = evaluateRule(rule, series);
      expect(evaluateRule(rule, series.slice(0, length))).toEqual(results.slice(0, length));
      expect(JSON.stringify(results)).not.toContain('null');
    }),
    { seed: 3 },
  );
});

test.each([
  [{ days: 20, posts: 100_000 }, '1h'],
  [{ days: 20, posts: 10_000 }, '6h'],
  [{ days: 20, posts: 300 }, '1d'],
  [{ days: 4, posts: 300 }, '6h'],
  [{ days: 20, posts: 100_000, dateOnly: 100_000 }, '1d'],
])('the automatic window for %j is %s', ({ days, ...extent }, every) => {
  expect(
    selectWindowSize({ trimmedStartTime: 0, last: days * DAY_MS, dateOnly: 0, ...extent }),
  ).toBe(every);
});
