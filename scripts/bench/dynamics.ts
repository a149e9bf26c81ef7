/** Measures the time to convergence for a million authors, including sorting. */
import {
  createPopulation,
  runSimulation,
} from '../../workers/algorithms/dynamics/hegselmann-krause.ts';
import { createSeededRandom } from '../../workers/algorithms/math/random.ts';
import { classifyOutcome } from '../../workers/jobs/dynamics/outcome.ts';

const AUTHOR_COUNT = 1_000_000;
const random = createSeededRandom(1);

const DISTRIBUTIONS: Record<string, (index: number) => number> = {
  'evenly spaced': (index) => -1 + (2 * index) / (AUTHOR_COUNT - 1),
  uniform: () => 2 * random() - 1,
  bell: () => (random() + random() + random() + random()) / 2 - 1,
  bimodal: () => Math.cos(Math.PI * random()),
};

const rows = Object.entries(DISTRIBUTIONS).flatMap(([shape, getOpinion]) => {
  const opinions = Float64Array.from({ length: AUTHOR_COUNT }, (_, index) => getOpinion(index));
  return [0.01, 0.05, 0.2, 0.4, 0.5].map((epsilon) => {
    const startTime = performance.now();
    const { steps, clusters } = runSimulation(createPopulation(opinions), epsilon);
    const { outcome } = classifyOutcome(clusters);
    const ms = Math.round(performance.now() - startTime);
    return { shape, epsilon, steps, clusters: clusters.length, outcome, ms };
  });
});
console.table(rows);
