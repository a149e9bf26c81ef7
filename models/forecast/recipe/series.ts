import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { mapStances, type PerStance } from '../../../common/stances.ts';
import { normalizeShares } from '../../../workers/algorithms/forecast/shares.ts';
import type { Sampler } from './sampler.ts';
import { simulateSeries, type TrainingSeries } from './simulate.ts';

export const OPEN_FAMILIES = ['polls-538-approval', 'polls-538-covid', 'ratings-movietweetings'];

/** The last 30% of a series is its test set, which training never reads. */
export function getTestStartIndex(history: unknown[]): number {
  return Math.floor(history.length * 0.7);
}

export function readFamily(dataDirectory: string, family: string): PerStance[][] {
  const lines = readFileSync(join(dataDirectory, 'series', `${family}.jsonl`), 'utf8').trim();
  return lines.split('\n').map((line) => (JSON.parse(line) as { points: PerStance[] }).points);
}

/** There are few open series, so each use is randomly cropped, reversed and subsampled. */
function augmentSeries(random: Sampler, original: PerStance[]): TrainingSeries {
  const ordered = random.chance(0.35) ? original.toReversed() : original;
  const counts = ordered.slice(random.uniform(0, ordered.length / 4));
  const retentionRate = random.chance(0.5) ? random.uniform(0.3, 1) : 1;
  return {
    history: counts.map((bucket) =>
      mapStances((stance) => random.binomial(bucket[stance], retentionRate)),
    ),
    truth: counts.map(normalizeShares),
  };
}

/** Returns a function that samples a series: 40% are open series, and the rest are simulated. */
export function createSeriesSampler(dataDirectory: string, random: Sampler): () => TrainingSeries {
  const open = OPEN_FAMILIES.flatMap((family) => readFamily(dataDirectory, family)).map((history) =>
    history.slice(0, getTestStartIndex(history)),
  );
  return () =>
    random.chance(0.4) ? augmentSeries(random, random.pick(open)) : simulateSeries(random);
}

/** Parses the command line `DATA [--FLAG]` of a script that reads the series. */
export function parseSeriesArguments(script: string, flag: string) {
  const options = { [flag]: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (!positionals[0]) throw new Error(`Usage: node ${script} DATA [--${flag}]`);
  return [positionals[0], Boolean(values[flag])] as const;
}
