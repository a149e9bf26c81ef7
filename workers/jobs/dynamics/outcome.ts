import { readFileSync } from 'node:fs';
import { resolvePackagePath } from '../../../common/package-root.ts';
import {
  createDenseRow,
  predictSoftmax,
  type SoftmaxModel,
  type SparseRow,
} from '../../algorithms/classifiers/softmax.ts';
import type { Cluster } from '../../algorithms/dynamics/hegselmann-krause.ts';

export const OUTCOMES = ['consensus', 'polarization', 'fragmentation'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const MODEL_FILE = resolvePackagePath('models/dynamics/outcome.json');

/** Encodes the authors' distribution over the three largest clusters and the rest. */
export function extractClusterFeatures(clusters: Cluster[]): SparseRow {
  const sizes = Float64Array.from(clusters, ({ size }) => size).sort();
  const authors = sizes.reduce((sum, size) => sum + size, 0);
  const [first = 0, second = 0, third = 0] = sizes.subarray(-3).reverse();
  // Each feature saturates at its cap, so that a linear model can represent thresholds.
  const encodeShare = (size: number, caps: number[]) =>
    caps.map((cap) => Math.min(1, size / authors / cap));
  return createDenseRow([
    ...[second, third].flatMap((size) => [
      ...encodeShare(size, [0.05, 0.1, 0.15, 0.25]),
      size ? 1 / size : 0,
    ]),
    ...[authors - first, authors - first - second].flatMap((rest) =>
      encodeShare(rest, [0.1, 0.2, 0.3, 0.5, 1]),
    ),
  ]);
}

let bundledModel: SoftmaxModel | undefined;

function loadBundledModel(): SoftmaxModel {
  bundledModel ??= JSON.parse(readFileSync(MODEL_FILE, 'utf8')) as SoftmaxModel;
  return bundledModel;
}

export function classifyOutcome(clusters: Cluster[], model = loadBundledModel()) {
  const probabilities = predictSoftmax(model, extractClusterFeatures(clusters));
  const confidence = Math.max(...probabilities);
  return { outcome: OUTCOMES[probabilities.indexOf(confidence)] as Outcome, confidence };
}
