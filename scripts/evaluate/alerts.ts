// Measures shift alerts at their default settings on DATA/series, one bucket per window.
// With --open, only on the development series.

import {
  mapStances,
  type PerStance,
  STANCES,
  type Stance,
  sumStanceCounts,
} from '../../common/stances.ts';
import { createSampler, type Sampler } from '../../models/forecast/recipe/sampler.ts';
import {
  OPEN_FAMILIES,
  parseSeriesArguments,
  readFamily,
} from '../../models/forecast/recipe/series.ts';
import { simulateSeries } from '../../models/forecast/recipe/simulate.ts';
import { buildEpisodes } from '../../server/delivery/alerts/rules/episodes.ts';
import { evaluateWindows } from '../../server/delivery/alerts/rules/evaluate-windows.ts';
import { type ConditionOf, condition } from '../../server/delivery/alerts/rules/schema.ts';

const TWEET_FAMILIES = ['tweets-human', 'tweets-machine'];
const SHIFT = 0.2;
const DETECTION_BUCKETS = 3;
const MIN_POSTS = 150;
/** The number of windows that the server reads. */
const HISTORY_LENGTH = 200;
const MAX_ALERT_RATE = 0.01;
const MIN_DETECTION_RATE = 0.8;

const [dataDirectory, isOpenOnly] = parseSeriesArguments('scripts/evaluate/alerts.ts', 'open');

const rule = condition.parse({ kind: 'shift' }) as ConditionOf<'shift'>;

/** Returns the indices of the buckets in which an alert starts. */
function findAlertStarts(series: PerStance[]): number[] {
  const windows = series.map((counts) => ({ counts, pending: 0, unjudged: 0 }));
  const episodes = buildEpisodes(evaluateWindows(rule, windows, 1), 0, 1);
  return episodes.map(({ startedAt }) => startedAt - 1);
}

/** Adds `shift` to the share of `stance`, and rescales the other two proportionally. */
function shiftShare(counts: PerStance, stance: Stance, shift: number): PerStance {
  const posts = sumStanceCounts(counts);
  const shiftedCount = counts[stance] + shift * posts;
  const rest = (posts - shiftedCount) / (posts - counts[stance]);
  return mapStances((other) => (other === stance ? shiftedCount : counts[other] * rest));
}

/** Injects a shift at every large enough bucket, even the first. Returns true where detected. */
function runTrials(series: PerStance[], random: Sampler): boolean[] {
  return series.flatMap((_, index) => {
    const after = series.slice(index, index + DETECTION_BUCKETS);
    const largeBuckets = after.filter((counts) => sumStanceCounts(counts) >= MIN_POSTS);
    if (largeBuckets.length < DETECTION_BUCKETS) return [];
    const possible = STANCES.flatMap((stance) =>
      [SHIFT, -SHIFT].map((shift) => after.map((counts) => shiftShare(counts, stance, shift))),
    ).filter((buckets) => buckets.flatMap(Object.values).every((count) => count >= 0));
    if (!possible.length) return [];
    const before = series.slice(Math.max(0, index - HISTORY_LENGTH + DETECTION_BUCKETS), index);
    const starts = findAlertStarts([...before, ...random.pick(possible)]);
    return starts.some((start) => start >= before.length);
  });
}

const toPercent = (part: number, total: number) =>
  total ? Number(((100 * part) / total).toFixed(2)) : null;

function measureFamily(family: PerStance[][]) {
  const random = createSampler(1);
  return {
    buckets: family.flat().filter((counts) => sumStanceCounts(counts) > 0),
    starts: family.flatMap(findAlertStarts),
    trials: family.flatMap((series) => runTrials(series, random)),
  };
}

function summarizeResults(results: ReturnType<typeof measureFamily>[]) {
  const bucketCount = results.flatMap(({ buckets }) => buckets).length;
  const startCount = results.flatMap(({ starts }) => starts).length;
  const trials = results.flatMap((result) => result.trials);
  const detectedCount = trials.filter(Boolean).length;
  return {
    'buckets with posts': bucketCount,
    'alerts per 100': toPercent(startCount, bucketCount),
    'shifts injected': trials.length,
    'detected, %': toPercent(detectedCount, trials.length),
    'meets targets':
      startCount < MAX_ALERT_RATE * bucketCount &&
      detectedCount >= MIN_DETECTION_RATE * trials.length,
  };
}

const names = isOpenOnly ? OPEN_FAMILIES : TWEET_FAMILIES;
const results = new Map(
  names.map((name) => [name, measureFamily(readFamily(dataDirectory, name))]),
);
if (isOpenOnly) {
  const random = createSampler(2);
  const family = Array.from({ length: 100 }, () => simulateSeries(random).history);
  results.set('simulated', measureFamily(family));
}
const all = summarizeResults([...results.values()]);
const rows = results.entries().map(([name, result]) => [name, summarizeResults([result])]);
console.table({ ...Object.fromEntries(rows), all });
if (!isOpenOnly && !all['meets targets']) process.exitCode = 1;
