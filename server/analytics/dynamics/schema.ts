import { z } from 'zod';
import { OUTCOMES } from '../../../workers/jobs/dynamics/outcome.ts';
import { filter } from '../../corpus/posts/filter.ts';

/** Strict, so that an `author` parameter is rejected instead of silently ignored. */
export const populationQuery = filter.omit({ author: true }).strict();
export type PopulationQuery = z.output<typeof populationQuery>;

export const dynamicsQuery = populationQuery.extend({
  epsilon: z.coerce.number().min(0.01).max(2).default(0.3),
});

const classification = z.object({ outcome: z.enum(OUTCOMES), confidence: z.number() });

const simulation = classification.extend({
  steps: z.number(),
  /** The final clusters. Authors in clusters of fewer than 5 are only counted, as `stragglers`. */
  clusters: z.array(z.object({ position: z.number(), size: z.number() })),
  stragglers: z.number(),
  /** The rounds that have a frame, from 0 to `steps`. A long run skips some. */
  rounds: z.array(z.number()),
  /** Each line is the mean opinion of 5 or more adjacent authors, at each of `rounds`. */
  lines: z.array(z.object({ size: z.number(), positions: z.array(z.number()) })),
  /** At each of `rounds`, the author counts in equal bins from -1 to 1. */
  histograms: z.array(z.array(z.number())),
});

export const dynamics = z.object({
  epsilon: z.number(),
  authors: z.number(),
  /** Posts in the period that are not scored yet. */
  pending: z.number(),
  /** Null when there are too few authors. */
  simulation: simulation.nullable(),
});
export type Dynamics = z.input<typeof dynamics>;

export const epsilonSweep = z.array(classification.extend({ epsilon: z.number() }));
export type EpsilonSweep = z.input<typeof epsilonSweep>;
