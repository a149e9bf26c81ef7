import { mapStances, type PerStance } from '../../../common/stances.ts';
import {
  addShares,
  combineShares,
  normalizeShares,
  ZERO_PER_STANCE,
} from '../../../workers/algorithms/forecast/shares.ts';
import type { Sampler } from './sampler.ts';

export interface TrainingSeries {
  history: PerStance[];
  /** The training targets. Simulated ones have no sampling noise, which speeds up convergence. */
  truth: PerStance[];
}

/** A day in buckets of 10 minutes to 6 hours, a week in days, a year in months. */
const PERIODS = [4, 6, 7, 7, 12, 12, 24, 24, 24, 24, 48, 144];

/** A periodic function with an amplitude of about 1. */
function createSeasonality(random: Sampler, period: number): (index: number) => number {
  const [phase, harmonicPhase] = [random.uniform(0, 7), random.uniform(0, 7)];
  const harmonic = random.uniform(0, 0.7);
  return (index) => {
    const angle = (2 * Math.PI * index) / period;
    return Math.cos(angle + phase) + harmonic * Math.cos(2 * angle + harmonicPhase);
  };
}

/** A first-order autoregressive process with unit variance. */
function createAutoregression(random: Sampler, autocorrelation: number, initialValue: number) {
  let value = initialValue;
  return () => {
    value = autocorrelation * value + Math.sqrt(1 - autocorrelation ** 2) * random.normal();
    return value;
  };
}

/** The post count without bursts: steady like a poll, or with noise, seasonality and a trend. */
function createVolumeProcess(random: Sampler, typical: number, period: number, length: number) {
  const steady = random.chance(0.25);
  const spread = steady ? random.uniform(0, 0.15) : random.uniform(0.2, 1);
  const autocorrelation = random.uniform(0, 0.97);
  const amplitude = !steady && period ? random.uniform(0.1, 1.1) : 0;
  const logTrend = !steady && random.chance(0.3) ? random.uniform(-3, 1.5) : 0;
  const missing = random.chance(0.25) ? random.uniform(0, 0.2) : 0;
  const shape = createSeasonality(random, period || 1);
  const nextNoise = createAutoregression(random, autocorrelation, random.normal());
  return {
    steady,
    next(index: number): number {
      const log =
        spread * nextNoise() + amplitude * shape(index) + logTrend * (index / length - 0.5);
      return random.chance(missing) ? 0 : typical * Math.exp(log);
    },
  };
}

/** Normal steps with a different scale for each stance. */
function createStepSampler(random: Sampler): () => PerStance {
  const bias = mapStances(() => random.logUniform(0.4, 1.5));
  return () => mapStances((stance) => bias[stance] * random.normal());
}

/** Log-odds that drift, trend, revert to a mean, jump and cycle, each in some series only. */
function createOpinionProcess(random: Sampler, size: number, period: number) {
  const [step, sampleNoise] = [createStepSampler(random), createStepSampler(random)];
  const sampleComponent = (probability: number, low: number, high: number) =>
    random.chance(probability) ? size * random.logUniform(low, high) : 0;
  const drift = sampleComponent(0.8, 0.05, 0.9);
  const trend = sampleComponent(0.25, 0.03, 0.4);
  const amplitude = sampleComponent(0.65, 0.3, 1.5);
  const jump = sampleComponent(0.3, 1.5, 6);
  const cycle = period ? sampleComponent(0.75, 0.3, 2) : 0;
  const dispersion = sampleComponent(0.75, 0.25, 1.3);
  // A faster drift needs a stronger decay, or one share would soon approach 1.
  const levelDecay = 0.998 - drift ** 2 - trend / 2;
  const reversion = 1 - random.logUniform(0.04, 0.7);
  const trendDecay = random.uniform(0.6, 0.97);
  const jumpRate = random.logUniform(0.005, 0.06);
  const volatilityScale = random.chance(0.8) ? random.uniform(0.2, 0.8) : 0;
  const nextLogVolatility = createAutoregression(random, random.uniform(0.7, 0.97), 0);
  const [shape, direction] = [createSeasonality(random, period || 1), step()];
  const baseline = combineShares(step(), random.uniform(0.3, 1.3), ZERO_PER_STANCE, 0);
  if (random.chance(0.2)) baseline.neutral -= random.uniform(1, 4);
  let [level, slope, transient] = [ZERO_PER_STANCE, ZERO_PER_STANCE, ZERO_PER_STANCE];

  return (index: number) => {
    const volatility = Math.exp(volatilityScale * nextLogVolatility());
    slope = combineShares(slope, trendDecay, step(), trend * Math.sqrt(1 - trendDecay ** 2));
    level = addShares(combineShares(level, levelDecay, slope, 1), step(), drift * volatility);
    if (random.chance(jumpRate)) level = addShares(level, step(), jump);
    transient = combineShares(transient, reversion, step(), amplitude * volatility);
    const odds = addShares(addShares(baseline, level), transient);
    const latent = addShares(odds, direction, cycle * shape(index));
    const noiseScale = dispersion * Math.sqrt(volatility) * (random.chance(0.04) ? 3 : 1);
    return { latent, noisy: addShares(latent, sampleNoise(), noiseScale) };
  };
}

export function simulateSeries(random: Sampler): TrainingSeries {
  const length = Math.round(random.logUniform(20, 600));
  const period = random.chance(0.4) ? random.pick(PERIODS) : 0;
  const typical = random.chance(0.8) ? random.logUniform(4, 2000) : random.logUniform(500, 50_000);
  // Real changes are of the order of the sampling noise, because users pick bucket sizes so.
  const size = Math.min(0.45, random.logUniform(0.4, 5) / typical ** 0.45);
  const posts = createVolumeProcess(random, typical, period, length);
  const odds = createOpinionProcess(random, size, period);
  const burstRate = !posts.steady && random.chance(0.6) ? random.logUniform(0.01, 0.12) : 0;
  const burstDecay = random.uniform(0.1, 0.85);
  const burstBias = Math.min(1.2, size * random.logUniform(1, 8));
  const copies = typical > 30 && random.chance(0.3) ? random.logUniform(1, 6) : 1;
  const series: TrainingSeries = { history: [], truth: [] };
  // A news event adds posts with their own bias, and both decay.
  let burst = 0;
  let bias = ZERO_PER_STANCE;

  for (let index = 0; index < length; index++) {
    burst *= burstDecay;
    if (random.chance(burstRate)) {
      burst += random.logUniform(0.4, 12);
      bias = mapStances(() => burstBias * random.normal());
    }
    const computeShares = (logOdds: PerStance) => {
      const biased = addShares(logOdds, bias, burst / (1 + burst));
      return normalizeShares(mapStances((stance) => Math.exp(biased[stance])));
    };
    const { latent, noisy } = odds(index);
    const expected = (posts.next(index) * (1 + burst)) / copies;
    const postCount = random.binomial(Math.round(expected * 20), 0.05);
    const counts = random.counts(postCount, computeShares(noisy));
    series.history.push(mapStances((stance) => Math.round(counts[stance] * copies)));
    series.truth.push(computeShares(latent));
  }
  return series;
}
