/** Measures the audience ensemble's accuracy and its corrected shares. */
import { join } from 'node:path';
import { embedFile } from '../../server/analytics/audience/evaluate.ts';
import { readSettings } from '../../server/platform/settings.ts';
import { estimateClassPrevalence } from '../../workers/algorithms/audience/class-prevalence.ts';
import { LEVELS } from '../../workers/algorithms/audience/passages.ts';
import {
  type AuthorPrediction,
  evaluateAudience,
  fitErrorModel,
} from '../../workers/algorithms/audience/train.ts';
import { shuffleItems } from '../../workers/algorithms/classifiers/folds.ts';
import {
  averageVectors,
  computeMean,
  createRange,
  findMaxIndex,
  type Vector,
} from '../../workers/algorithms/math/matrix.ts';
import { createSeededRandom } from '../../workers/algorithms/math/random.ts';
import { locateModel } from '../../workers/jobs/stance/locate.ts';
import { cacheResult } from '../datasets.ts';

const GROUP_SIZE = 500;
const SEED_COUNT = 200;

/** Fits the error model on half of the authors, and samples the group from the other half. */
function measureShiftedGroup(
  predictions: AuthorPrediction[],
  classes: string[],
  maxLevel: number,
  seed: number,
) {
  const random = createSeededRandom(seed);
  const truth = Math.round((0.1 + 0.8 * random()) * GROUP_SIZE) / GROUP_SIZE;
  const others = shuffleItems(predictions, random);
  const pool = others.splice(0, predictions.length / 2);
  const group = [truth, 1 - truth].flatMap((share, c) =>
    pool.filter(({ label }) => label === c).slice(0, Math.round(share * GROUP_SIZE)),
  );
  const truncatedVotes = group.map(({ votes }) => votes.slice(0, maxLevel + 1));
  const levels = [...Map.groupBy(truncatedVotes, (votes) => votes.length - 1)].map(
    ([level, authors]) => {
      const mean = averageVectors(authors.map((votes) => votes[level] as Vector));
      return { level, authors: authors.length, mean };
    },
  );
  const { shares, variance } = estimateClassPrevalence(fitErrorModel(others, classes), levels);
  const predicted = truncatedVotes.map((votes) => findMaxIndex(votes.at(-1) as Vector));
  const counted = computeMean(predicted.map((label) => +(label === 0)));
  const error = Math.abs((shares[0] as number) - truth);
  const covered = +(error <= 1.96 * Math.sqrt(variance[0] as number));
  return [100 * Math.abs(counted - truth), 100 * error, covered];
}

const [dataDirectory] = process.argv.slice(2);
if (!dataDirectory) throw new Error('Usage: node scripts/evaluate/audience.ts DATA');
const { encoder, workers } = readSettings();
const file = join(dataDirectory, 'audience/blog-adults.jsonl');
const authors = await cacheResult(`blog-adults-${(await locateModel(encoder)).id}`, () =>
  embedFile(file, { encoder, workers, report: console.error }),
);
const { results } = evaluateAudience(authors, (fold) => console.error(`Trained fold ${fold}`));
for (const [attribute, { scores }] of Object.entries(results)) {
  const roundNumbers = (_: string, value: unknown) =>
    typeof value === 'number' ? +value.toFixed(4) : value;
  console.log(attribute, JSON.stringify(scores, roundNumbers));
}

const { predictions = [], classes = [] } = results.gender ?? {};
console.log(`Groups of ${GROUP_SIZE}, 10% to 90% female: mean error of the share in points`);
console.table(
  LEVELS.map((passages, level) => {
    const runs = createRange(SEED_COUNT).map((seed) =>
      measureShiftedGroup(predictions, classes, level, seed),
    );
    const [counted, corrected, coverage] = averageVectors(runs).map((value) => +value.toFixed(2));
    return { 'passages read': passages, counted, corrected, coverage };
  }),
);
