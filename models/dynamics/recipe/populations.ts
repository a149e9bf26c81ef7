/** Populations that are constructed to converge to a known outcome, which is their label. */
import {
  createPopulation,
  runSimulation,
} from '../../../workers/algorithms/dynamics/hegselmann-krause.ts';
import { sumValues } from '../../../workers/algorithms/math/matrix.ts';
import type { Outcome } from '../../../workers/jobs/dynamics/outcome.ts';
import type { Sampler } from '../../forecast/recipe/sampler.ts';

const MIN_MAJOR_SHARE = 0.11;
const MAX_MINOR_SHARE = 0.06;
const MAX_TOTAL_MINOR_SHARE = 0.14;
const MIN_FRAGMENTED_SHARE = 0.28;

function sampleGroupSizes({ uniform, logUniform, chance }: Sampler, outcome: Outcome): number[] {
  const authorCount = Math.round(logUniform(2, 3000));

  /** Splits `total` authors unevenly into `count` groups of at least `minSize`. */
  function splitAuthors(count: number, total: number, minSize: number): number[] {
    const weights = Array.from({ length: count }, () => uniform() ** 2);
    const surplus = Math.max(0, total - count * minSize);
    return weights.map((weight) => minSize + Math.round((surplus * weight) / sumValues(weights)));
  }

  /** Returns `majorCount` major groups, then minor groups with `minorShare` of the authors. */
  function sampleSizes(majorCount: number, minorShare: number): number[] {
    const maxMinorSize = logUniform(0.1, 1) * MAX_MINOR_SHARE * authorCount;
    const minorTotal = Math.floor(minorShare * authorCount);
    const minorSizes: number[] = [];
    for (let remaining = minorTotal; remaining > 0;) {
      const size = Math.min(remaining, Math.max(1, Math.floor(uniform(0.5, 1) * maxMinorSize)));
      minorSizes.push(size);
      remaining -= size;
    }
    // A single author is a major group only in a population of at most 6.
    const minSize = Math.max(Math.ceil(MIN_MAJOR_SHARE * authorCount), authorCount > 6 ? 2 : 1);
    return [...splitAuthors(majorCount, authorCount - minorTotal, minSize), ...minorSizes];
  }

  const minorShare = chance(0.2) ? 0 : uniform(0, MAX_TOTAL_MINOR_SHARE);
  if (outcome !== 'fragmentation') return sampleSizes(outcome === 'consensus' ? 1 : 2, minorShare);
  const kind = uniform();
  if (kind < 0.6 || authorCount < 20) return sampleSizes(chance(0.7) ? 3 : 4, minorShare);
  if (kind < 0.75) return splitAuthors(Math.round(uniform(5, 20)), authorCount, 1);
  return sampleSizes(Math.floor(uniform(0, 3)), uniform(MIN_FRAGMENTED_SHARE, 0.8));
}

/** Scatters the groups around centers that are more than epsilon apart, and runs the model. */
export function simulateClusters(random: Sampler, outcome: Outcome) {
  const sizes = sampleGroupSizes(random, outcome);
  const spacing = 2 / sizes.length;
  const opinions = sizes.flatMap((size, index) =>
    Array.from({ length: size }, () => -1 + spacing * (index + random.uniform(0.25, 0.75))),
  );
  return runSimulation(createPopulation(opinions), spacing * random.uniform(0.42, 0.5)).clusters;
}
