// Measures forecasts on DATA/series. With --open, only on the development series.

import { MAX_HISTORY, MIN_HISTORY } from '../../common/forecast.ts';
import { type PerStance, STANCES } from '../../common/stances.ts';
import { createSampler } from '../../models/forecast/recipe/sampler.ts';
import {
  getTestStartIndex,
  OPEN_FAMILIES,
  parseSeriesArguments,
  readFamily,
} from '../../models/forecast/recipe/series.ts';
import { simulateSeries } from '../../models/forecast/recipe/simulate.ts';
import { PLAIN_FILE, PLAIN_SHAPE, replayPlain } from '../../models/forecast/recipe/tasks.ts';
import {
  alignForecasts,
  computeMeanError,
  forecastByPersistence,
  forecastBySmoothing,
} from '../../workers/algorithms/forecast/backtest.ts';
import {
  type Bucket,
  countNonEmptyBuckets,
  type HorizonPair,
  mapHorizons,
  toBuckets,
} from '../../workers/algorithms/forecast/buckets.ts';
import { mixForecasts, runSmoothers } from '../../workers/algorithms/forecast/ensemble.ts';
import {
  estimateBucketSizes,
  estimateMedianShares,
} from '../../workers/algorithms/forecast/intervals.ts';
import { computeMean } from '../../workers/algorithms/math/matrix.ts';
import { loadNetwork } from '../../workers/jobs/forecast/network.ts';
import { MIXER_FILE, MIXER_SHAPE, replayForecasts } from '../../workers/jobs/forecast/run.ts';

const UNSEEN_FAMILIES = [
  'polls-michigan',
  'polls-yougov',
  'ratings-zh',
  'tweets-human',
  'tweets-machine',
];
const METHODS = ['persistence', 'smoothing', 'plain', 'equalMix', 'lstm'] as const;
const BLOCK_SIZE = 100;
const TARGETS = { meanRatio: 0.98, worstRatio: 1.05, coverage: [0.75, 0.85] } as const;

const [dataDirectory, isOpenOnly] = parseSeriesArguments('scripts/evaluate/forecast.ts', 'open');

const mixer = await loadNetwork(MIXER_SHAPE, MIXER_FILE);
const plain = await loadNetwork(PLAIN_SHAPE, PLAIN_FILE);
const equalWeights = Array.from({ length: MIXER_SHAPE.outputs }, () => 1);

/** In blocks, so that no forecast reads further back than the job would. */
function replayAsJob(buckets: Bucket[], origin: number) {
  const forecasts: ReturnType<typeof replayForecasts> = [];
  for (let first = origin; first < buckets.length; first += BLOCK_SIZE) {
    const end = Math.min(buckets.length, first + BLOCK_SIZE);
    const oldest = Math.max(0, end - MAX_HISTORY);
    forecasts.push(...replayForecasts(mixer, buckets.slice(oldest, end), first - oldest));
  }
  return forecasts;
}

/** Each bucket with posts in the last 30% is forecast from one and from two buckets before it. */
function measureSeries(history: PerStance[]) {
  const leadingEmptyCount = toBuckets(history).findIndex((bucket) => bucket.size > 0);
  const buckets = toBuckets(history.slice(leadingEmptyCount));
  const start = getTestStartIndex(history) - leadingEmptyCount;
  const origin = start - 2;
  const alignTestForecasts = <Point>(forecasts: HorizonPair<Point>[]) =>
    alignForecasts(buckets, forecasts, origin).filter(({ index }) => index >= start);
  const measureError = (path: HorizonPair[]) => 100 * computeMeanError(alignTestForecasts(path));
  const forecasts = replayAsJob(buckets, origin);
  const paths = runSmoothers(buckets);
  const equalMix = estimateBucketSizes(buckets).map((size, index) => {
    const means = mixForecasts(paths, index, equalWeights);
    return mapHorizons((horizon) => estimateMedianShares(means[horizon], size));
  });
  const hits = alignTestForecasts(forecasts).flatMap(({ forecast: { low, high }, actual }) =>
    STANCES.map((stance) =>
      Number(low[stance] <= actual[stance] && actual[stance] <= high[stance]),
    ),
  );
  return {
    persistence: measureError(forecastByPersistence(buckets).slice(origin)),
    smoothing: measureError(forecastBySmoothing(buckets, start).slice(origin)),
    plain: measureError(replayPlain(plain, buckets, origin)),
    equalMix: measureError(equalMix.slice(origin)),
    lstm: measureError(forecasts),
    coverage: computeMean(hits),
  };
}

type Measure = keyof ReturnType<typeof measureSeries>;
type Family = (measure: Measure) => number;

const computeRatio = (family: Family, method: Measure) => family(method) / family('smoothing');
const printRow = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
const formatPercent = (share: number) => `${(100 * share).toFixed(1)}%`;

function reportFamily(name: string, series: PerStance[][]): Family {
  const measures = series.map(measureSeries);
  const family: Family = (measure) => computeMean(measures.map((result) => result[measure]));
  const errors = METHODS.map((method) => family(method).toFixed(2));
  const ratio = computeRatio(family, 'lstm');
  printRow(name, ...errors, ratio.toFixed(3), formatPercent(family('coverage')));
  return family;
}

function reportGroup(title: string, names: string[], directory: string) {
  const families = names.map((name) => reportFamily(name, readFamily(directory, name)));
  const computeMeanRatio = (method: Measure) =>
    Math.exp(computeMean(families.map((family) => Math.log(computeRatio(family, method)))));
  const coverage = computeMean(families.map((family) => family('coverage')));
  const ratios = METHODS.map((method) => `${computeMeanRatio(method).toFixed(3)}x`);
  const meanRatio = computeMeanRatio('lstm');
  printRow(`**${title}**`, ...ratios, `**${meanRatio.toFixed(3)}**`, formatPercent(coverage));
  const worstRatio = Math.max(...families.map((family) => computeRatio(family, 'lstm')));
  return { meanRatio, worstRatio, coverage };
}

/** Uses another seed than training, and omits the series that are too sparse to test. */
function simulateFamily(): PerStance[][] {
  const random = createSampler(7_777_777);
  return Array.from({ length: 300 }, () => simulateSeries(random).history).filter((history) => {
    const [buckets, start] = [toBuckets(history), getTestStartIndex(history)];
    return [buckets.slice(0, start - 1), buckets.slice(start)].every(
      (part) => countNonEmptyBuckets(part) >= MIN_HISTORY,
    );
  });
}

const columns = ['Persistence', 'Smoothing', 'Plain LSTM', 'Equal mix', 'Stancevane'];
printRow('Family', ...columns, 'Stancevane / smoothing', 'In the 80% interval');
console.log(`|---${'|--:'.repeat(columns.length + 2)}|`);
reportFamily('simulated', simulateFamily());
reportGroup('Open families', OPEN_FAMILIES, dataDirectory);
if (!isOpenOnly) {
  const unseen = reportGroup('Unseen families', UNSEEN_FAMILIES, dataDirectory);
  const { meanRatio, worstRatio, coverage } = unseen;
  const [minCoverage, maxCoverage] = TARGETS.coverage;
  const accurate = meanRatio <= TARGETS.meanRatio && worstRatio <= TARGETS.worstRatio;
  const meetsTargets = accurate && coverage >= minCoverage && coverage <= maxCoverage;
  console.error(`Targets ${meetsTargets ? 'met' : 'missed'}: ${JSON.stringify(TARGETS)}`);
  if (!meetsTargets) process.exitCode = 1;
}
