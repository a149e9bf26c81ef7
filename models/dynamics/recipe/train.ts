/** Trains the outcome classifier: node models/dynamics/recipe/train.ts */
import { writeFileSync } from 'node:fs';
import { trainSoftmax } from '../../../workers/algorithms/classifiers/softmax.ts';
import {
  classifyOutcome,
  extractClusterFeatures,
  MODEL_FILE,
  OUTCOMES,
} from '../../../workers/jobs/dynamics/outcome.ts';
import { createSampler } from '../../forecast/recipe/sampler.ts';
import { simulateClusters } from './populations.ts';

function createExamples(seed: number, perOutcome: number) {
  const random = createSampler(seed);
  return OUTCOMES.flatMap((outcome) =>
    Array.from({ length: perOutcome }, () => ({
      outcome,
      clusters: simulateClusters(random, outcome),
    })),
  );
}

const training = createExamples(1, 4000);
const rows = training.map(({ clusters }) => extractClusterFeatures(clusters));
const model = trainSoftmax({
  rows,
  labels: training.map(({ outcome }) => OUTCOMES.indexOf(outcome)),
  classes: OUTCOMES.length,
  features: extractClusterFeatures([]).values.length,
  l2: 0.1,
});
const roundNumbers = (_: string, value: unknown) =>
  typeof value === 'number' ? Number(value.toFixed(4)) : value;
writeFileSync(MODEL_FILE, `${JSON.stringify(model, roundNumbers)}\n`);

const testExamples = createExamples(2, 2000);
const correct = testExamples.filter(
  (example) => classifyOutcome(example.clusters).outcome === example.outcome,
);
console.log(`Classified ${correct.length} of ${testExamples.length} test populations correctly.`);
