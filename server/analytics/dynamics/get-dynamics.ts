import { setImmediate } from 'node:timers/promises';
import {
  computeBandMeans,
  computeHistogram,
  MIN_BAND_SIZE,
  partitionIntoBands,
} from '../../../workers/algorithms/dynamics/bands.ts';
import {
  getSimulationResult,
  type Population,
  type Simulation,
  startSimulation,
} from '../../../workers/algorithms/dynamics/hegselmann-krause.ts';
import { classifyOutcome } from '../../../workers/jobs/dynamics/outcome.ts';
import { AUTHOR_GROUP_KEY } from '../../corpus/posts/expressions.ts';
import { buildTopicCondition } from '../../corpus/posts/filter.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import type { Dynamics, EpsilonSweep, PopulationQuery } from './schema.ts';

const MIN_AUTHORS = 20;
const LINE_COUNT = 100;
const HISTOGRAM_BAND_COUNT = 2000;
const MAX_FRAMES = 40;
const SWEEP_EPSILONS = Array.from({ length: 20 }, (_, index) => (index + 1) / 20);
const TIME_SLICE_MS = 5;

/**
 * An author's opinion is their mean of P(favor) - P(against), where a label counts as certain and a
 * post without an author as one author. Rounding to 4 decimals, which is below the model's
 * precision, limits any population to 20,001 distinct opinions.
 */
async function getPopulation(db: Reader, condition: Sql) {
  const rows = await db.all<{ position: number; size: number }>(sql`
    SELECT scaled / 10000 AS position, count(*) AS size FROM (
      SELECT round(10000 * avg(coalesce(label_stance, p_favor - p_against)))::INTEGER AS scaled
      FROM topic_posts AS tp WHERE ${condition} AND stance IS NOT NULL GROUP BY ${AUTHOR_GROUP_KEY})
    GROUP BY scaled ORDER BY scaled`);
  const population: Population = {
    positions: Float64Array.from(rows, (row) => row.position),
    sizes: Float64Array.from(rows, (row) => row.size),
  };
  return { population, authors: rows.reduce((sum, row) => sum + row.size, 0) };
}

/**
 * Runs until `lastRound` or convergence, and yields to the event loop every `TIME_SLICE_MS`: one
 * author between two large clusters can delay convergence for a million rounds.
 */
async function advanceSimulation(simulation: Simulation, lastRound = Number.POSITIVE_INFINITY) {
  for (let isRunning = true; isRunning; await setImmediate()) {
    const deadline = performance.now() + TIME_SLICE_MS;
    do isRunning = simulation.steps < lastRound && simulation.advance();
    while (isRunning && performance.now() < deadline);
  }
}

async function runToConvergence(population: Population, epsilon: number) {
  const simulation = startSimulation(population, epsilon);
  await advanceSimulation(simulation);
  return getSimulationResult(simulation);
}

/** Returns every round of a short run, or geometrically spaced rounds of a long one. */
function selectFrameRounds(steps: number): number[] {
  const frames = Math.min(steps, MAX_FRAMES);
  return Array.from({ length: frames + 1 }, (_, index) =>
    Math.max(index, index && Math.round(steps ** (index / frames))),
  );
}

/** Runs the simulation twice, because the bands depend on the final clusters. */
async function simulateWithFrames(population: Population, epsilon: number) {
  const { steps, clusters } = await runToConvergence(population, epsilon);
  const lineBands = partitionIntoBands(clusters, LINE_COUNT);
  const histogramBands = partitionIntoBands(clusters, HISTOGRAM_BAND_COUNT);
  const rounds = selectFrameRounds(steps);
  const replay = startSimulation(population, epsilon);
  const means: number[][] = [];
  const histograms: number[][] = [];
  for (const round of rounds) {
    await advanceSimulation(replay, round);
    means.push(computeBandMeans(lineBands, replay.getPopulation()));
    histograms.push(computeHistogram(histogramBands, replay.getPopulation()));
  }
  return {
    ...classifyOutcome(clusters),
    steps,
    clusters: clusters.filter(({ size }) => size >= MIN_BAND_SIZE),
    stragglers: clusters.reduce((sum, { size }) => sum + (size < MIN_BAND_SIZE ? size : 0), 0),
    rounds,
    lines: lineBands.map(({ size }, line) => ({
      size,
      positions: means.map((frame) => frame[line] as number),
    })),
    histograms,
  };
}

export async function getDynamics(
  db: Reader,
  topic: Topic,
  { epsilon, ...query }: PopulationQuery & { epsilon: number },
): Promise<Dynamics> {
  const condition = buildTopicCondition(topic, query);
  const [{ population, authors }, { pending }] = await Promise.all([
    getPopulation(db, condition),
    db.one<{ pending: number }>(sql`
      SELECT count(*) AS pending FROM topic_posts AS tp
      WHERE ${condition} AND status = 'pending' AND stance IS NULL`),
  ]);
  const simulation = authors < MIN_AUTHORS ? null : await simulateWithFrames(population, epsilon);
  return { epsilon, authors, pending, simulation };
}

/** Returns the outcome at each epsilon from 0.05 to 1, or [] below `MIN_AUTHORS` authors. */
export async function runEpsilonSweep(db: Reader, topic: Topic, query: PopulationQuery) {
  const { population, authors } = await getPopulation(db, buildTopicCondition(topic, query));
  const sweep: EpsilonSweep = [];
  for (const epsilon of authors < MIN_AUTHORS ? [] : SWEEP_EPSILONS) {
    const { clusters } = await runToConvergence(population, epsilon);
    sweep.push({ epsilon, ...classifyOutcome(clusters) });
  }
  return sweep;
}
