import type { PerStance } from '../../../common/stances.ts';
import { createSeededRandom } from '../../../workers/algorithms/math/random.ts';

export type Sampler = ReturnType<typeof createSampler>;

/** Seeded sampling functions, each named for its distribution. */
export function createSampler(seed: number) {
  const next = createSeededRandom(seed);
  const uniform = (low = 0, high = 1) => low + (high - low) * next();
  const chance = (probability: number) => uniform() < probability;
  const logUniform = (low: number, high: number) => low * (high / low) ** uniform();
  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(uniform(0, 2 * Math.PI));
  const pick = <Item>(items: Item[]) => items[Math.floor(uniform(0, items.length))] as Item;

  function binomial(trials: number, probability: number): number {
    if (probability > 0.5) return trials - binomial(trials, 1 - probability);
    const expected = trials * probability;
    if (expected > 15) {
      const draw = Math.round(expected + normal() * Math.sqrt(expected * (1 - probability)));
      return Math.min(trials, Math.max(0, draw));
    }
    // Samples the geometric gaps between successes, which is fast when they are rare.
    if (!(probability > 0)) return 0;
    let successes = -1;
    for (let used = 0; used <= trials; successes++) {
      used += Math.ceil(Math.log(1 - uniform()) / Math.log1p(-probability));
    }
    return successes;
  }

  function counts(size: number, shares: PerStance): PerStance {
    const favor = binomial(size, shares.favor);
    const neutral = binomial(size - favor, shares.neutral / (shares.neutral + shares.against));
    return { favor, neutral, against: size - favor - neutral };
  }

  return { uniform, chance, logUniform, normal, pick, binomial, counts };
}
