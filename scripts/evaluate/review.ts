/**
 * Measures corrected shares and the adapter on labelled posts: review.ts DATA [SET...]
 * `united` and `film` are the test sets. The last three sets are the development sets.
 */
import { STANCES, type Stance } from '../../common/stances.ts';
import { readSettings } from '../../server/platform/settings.ts';
import { pickItems, shuffleItems } from '../../workers/algorithms/classifiers/folds.ts';
import { createDenseRow, trainSoftmax } from '../../workers/algorithms/classifiers/softmax.ts';
import {
  type AdapterExample,
  applyAdapter,
  computeQuality,
  trainAdapter,
} from '../../workers/algorithms/correction/adapter.ts';
import {
  applyCalibration,
  computeLogits,
} from '../../workers/algorithms/correction/calibration.ts';
import { fitSample } from '../../workers/algorithms/correction/fit-sample.ts';
import { sampleLowDiscrepancyIndices } from '../../workers/algorithms/correction/sampling.ts';
import { createShareEstimator } from '../../workers/algorithms/correction/share-estimator.ts';
import {
  addVectors,
  averageVectors,
  computeMean,
  createOneHot,
  createRange,
  findMaxIndex,
  subtractVectors,
  type Vector,
} from '../../workers/algorithms/math/matrix.ts';
import { createSeededRandom } from '../../workers/algorithms/math/random.ts';
import { locateModel } from '../../workers/jobs/stance/locate.ts';
import { cacheResult, readPosts, scoreRows } from '../datasets.ts';

const SETS: Record<string, { file: string; topic?: string; target?: string; maxPosts?: number }> = {
  united: { file: 'en-airline', topic: 'United', target: 'United Airlines' },
  film: { file: 'zh-maoyan-film' },
  'film-part': { file: 'zh-maoyan-film', maxPosts: 5000 },
  southwest: { file: 'en-airline', topic: 'Southwest', target: 'Southwest Airlines' },
  'us-airways': { file: 'en-airline', topic: 'US Airways' },
  game: { file: 'zh-taptap-game', maxPosts: 3000 },
};
const SEED_COUNT = 200;
const ADAPTER_SEED_COUNT = 5;

type Post = AdapterExample & { day: string };
type RawPost = { text: string; postedAt: string; topic: string; label?: Stance };

/** Returns a set's labelled posts in chronological order, with the model's probabilities. */
async function loadScoredPosts(dataDirectory: string, name: string): Promise<Post[]> {
  const { file, topic, target, maxPosts } = SETS[name] ?? {};
  if (!file) throw new Error(`Set ${name} does not exist. Use ${Object.keys(SETS).join(', ')}.`);
  const model = await locateModel(readSettings().model);
  return cacheResult(`${name}-${model.id}`, async () => {
    const all = readPosts<RawPost>(dataDirectory, file);
    const labelled = all.filter((row) => row.label && row.topic === (topic ?? row.topic));
    const rows = shuffleItems(labelled, createSeededRandom(1)).slice(0, maxPosts);
    rows.sort((a, b) => Date.parse(a.postedAt) - Date.parse(b.postedAt));
    const texts = rows.map(({ text }) => ({ text }));
    const results = await scoreRows(model, texts, target ?? rows[0]?.topic);
    return rows.flatMap(({ text, postedAt, label }, index) => {
      const scores = results[index]?.probabilities;
      if (!scores || !label) return [];
      const probabilities = STANCES.map((stance) => scores[stance]);
      return { text, probabilities, label: STANCES.indexOf(label), day: postedAt.slice(0, 10) };
    });
  });
}

const computeShares = (classes: number[]) => averageVectors(classes.map((c) => createOneHot(c, 3)));
const getLabels = (posts: Post[]) => posts.map(({ label }) => label);
const getPredictions = (posts: Post[]) => posts.map((post) => findMaxIndex(post.probabilities));
const getLogits = (posts: Post[]) => posts.map((post) => computeLogits(post.probabilities));
const getTrueShares = (posts: Post[]) => computeShares(getLabels(posts));
const getModelShares = (posts: Post[]) => computeShares(getPredictions(posts));
const computeError = (shares: Vector, truth: Vector) =>
  100 * computeMean(subtractVectors(shares, truth).map(Math.abs));

/** Samples 200 labels as the product does. `correctShares` estimates the shares of a view. */
function simulateReview(posts: Post[], seed: number) {
  const indices = sampleLowDiscrepancyIndices(200, posts.length, createSeededRandom(seed));
  const sample = pickItems(posts, indices);
  const fit = fitSample(sample.map((post) => ({ ...post, cohort: 1 })));
  const population = new Set(posts);
  const calibratePost = (post: Post) => applyCalibration(fit.calibration, post.probabilities);
  const summarizeGroup = (subset: Post[]) => ({
    cohort: +population.has(subset[0] as Post),
    posts: subset.length,
    mean: averageVectors(subset.map(calibratePost)),
  });
  const estimate = createShareEstimator(fit, [{ ...summarizeGroup(posts), covered: 1 }]);
  const correctShares = (view: Post[]) => {
    const inView = new Set(view);
    const checked = fit.labelResiduals.filter((_, index) => inView.has(sample[index] as Post));
    const { shares, low, high } = estimate([summarizeGroup(view)], checked);
    const truth = getTrueShares(view);
    const covers = truth.map((p, c) => +(p >= (low[c] as number) && p <= (high[c] as number)));
    const width = 100 * computeMean(subtractVectors(high, low));
    const model = computeError(getModelShares(view), truth);
    return { shares, covers, metrics: { model, corrected: computeError(shares, truth), width } };
  };
  return { sample, correctShares };
}

type Metrics = Record<string, number>;

function averageMetrics(runs: Metrics[]): Metrics {
  const averageMetric = (key: string) =>
    +computeMean(runs.map((run) => run[key] as number)).toFixed(3);
  return Object.fromEntries(Object.keys(runs[0] ?? {}).map((key) => [key, averageMetric(key)]));
}

function measureOverall(posts: Post[], seed: number): Metrics {
  const { sample, correctShares } = simulateReview(posts, seed);
  const { covers, metrics } = correctShares(posts);
  const simpleSample = shuffleItems(posts, createSeededRandom(seed)).slice(0, sample.length);
  return {
    ...metrics,
    'simple sample': computeError(getTrueShares(simpleSample), getTrueShares(posts)),
    labels: computeError(getTrueShares(sample), getTrueShares(posts)),
    ...Object.fromEntries(STANCES.map((stance, c) => [`covers ${stance}`, covers[c]])),
  };
}

/** Measures each day with at least 100 posts. With `isLater`, only those after the sample. */
function measureDaily(posts: Post[], seed: number, isLater = false): Metrics {
  const half = posts.length / 2;
  const { correctShares } = simulateReview(isLater ? posts.slice(0, half) : posts, seed);
  const evaluated = isLater ? posts.slice(half) : posts;
  const days = [...Map.groupBy(evaluated, ({ day }) => day).values()];
  const estimates = days.filter((day) => day.length >= 100).map(correctShares);
  return averageMetrics(
    estimates.map(({ metrics, covers }) => ({ ...metrics, covers: computeMean(covers) })),
  );
}

/** Ten buckets of 200 posts, resampled so that one stance goes from 20% to 60% after the fifth. */
function measureJump(posts: Post[], seed: number, stance: number): Metrics {
  const random = createSeededRandom(-1 - seed);
  const pools = [true, false].map((isMatch) =>
    posts.filter(({ label }) => (label === stance) === isMatch),
  );
  const samplePost = (pool: Post[] = []) =>
    ({ ...pool[Math.floor(random() * pool.length)] }) as Post;
  const buckets = createRange(10).map((bucket) =>
    createRange(200).map((index) => samplePost(pools[index < (bucket < 5 ? 40 : 120) ? 0 : 1])),
  );
  const stream = buckets.flatMap((bucket) => shuffleItems(bucket, random));
  const { correctShares } = simulateReview(stream, seed);
  const averageShare = (shares: Vector[]) => 100 * (averageVectors(shares)[stance] as number);
  const computeIncrease = (shares: Vector[]) =>
    averageShare(shares.slice(5)) - averageShare(shares.slice(0, 5));
  const estimates = buckets.map(correctShares);
  return {
    model: computeIncrease(buckets.map(getModelShares)),
    corrected: computeIncrease(estimates.map(({ shares }) => shares)),
    covers: computeMean(estimates.map(({ covers }) => covers[stance] as number)),
  };
}

/** Macro-F1 on the posts outside a sample of 500. A rejected adapter has the model's score. */
function measureAdapter(posts: Post[], seed: number): Metrics {
  const rest = shuffleItems(posts, createSeededRandom(seed));
  const sample = rest.splice(0, 500);

  const predictWithBias = (subset: Post[], bias: Vector) =>
    getLogits(subset).map((row) => findMaxIndex(addVectors(row, bias)));
  const computeF1 = (subset: Post[], predictions: number[]) =>
    100 * computeQuality(getLabels(subset), predictions).macroF1;
  const { bias } = trainSoftmax({
    rows: sample.map(() => createDenseRow([])),
    offsets: getLogits(sample),
    labels: getLabels(sample),
    classes: 3,
    features: 0,
    l2: 0,
  });
  const steps = createRange(17).map((step) => step / 2 - 4);
  const [best] = steps
    .flatMap((favor) => steps.map((against) => [favor, 0, against]))
    .map((shift) => ({ shift, score: computeF1(sample, predictWithBias(sample, shift)) }))
    .sort((a, b) => b.score - a.score);
  const { adapter } = trainAdapter({ sample, corrections: [] });
  const model = getPredictions(rest);
  return {
    model: computeF1(rest, model),
    'maximum-likelihood priors': computeF1(rest, predictWithBias(rest, bias)),
    'priors tuned for F1': computeF1(rest, predictWithBias(rest, best?.shift ?? bias)),
    adapter: computeF1(rest, adapter ? applyAdapter(adapter, rest) : model),
    adopted: adapter ? 1 : 0,
  };
}

const MEASURES: [title: string, seeds: number, measure: typeof measureOverall][] = [
  ['Shares of the whole set from 200 labels: mean error in points', SEED_COUNT, measureOverall],
  ['Each day', SEED_COUNT / 10, (posts, seed) => measureDaily(posts, seed)],
  ['Each day after the sample', SEED_COUNT / 10, (posts, seed) => measureDaily(posts, seed, true)],
  ...STANCES.map((stance, c): (typeof MEASURES)[number] => [
    `Points shown of a 40-point jump in ${stance}`,
    SEED_COUNT / 4,
    (posts, seed) => measureJump(posts, seed, c),
  ]),
  ['Macro-F1 with 500 labels', ADAPTER_SEED_COUNT, measureAdapter],
];

const [dataDirectory, ...setNames] = process.argv.slice(2);
if (!dataDirectory) throw new Error('Usage: node scripts/evaluate/review.ts DATA [SET...]');
const sets = new Map<string, Post[]>();
for (const name of setNames.length ? setNames : ['united', 'film']) {
  sets.set(name, await loadScoredPosts(dataDirectory, name));
}
for (const [title, seeds, measure] of MEASURES) {
  const rows = sets.entries().map(([name, posts]) => {
    return [name, averageMetrics(createRange(seeds).map((seed) => measure(posts, seed)))];
  });
  console.log(`${title} (${seeds} seeds)`);
  console.table(Object.fromEntries(rows));
}
