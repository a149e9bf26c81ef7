import { writeFile } from 'node:fs/promises';
import * as tf from '@tensorflow/tfjs-core';
import type { LayersModel } from '@tensorflow/tfjs-layers';
import { shuffleItems } from '../../../workers/algorithms/classifiers/folds.ts';
import { WINDOW_SIZE } from '../../../workers/jobs/forecast/network.ts';
import type { Sampler } from './sampler.ts';

const BATCH_SIZE = 256;
/** Batches are sampled and shuffled together, so that each contains many series. */
const BATCHES_PER_ROUND = 80;
const LEARNING_RATE = 0.006;

export interface Example {
  window: number[][];
  /** The `targets` row that the task's `computeErrors` receives. */
  target: number[];
}

export interface Task {
  /** The examples of one new series. */
  sampleExamples(): Example[];
  /** The errors whose mean square is the loss. */
  computeErrors(outputs: tf.Tensor, targets: tf.Tensor): tf.Tensor;
}

/** tfjs has no learning rate schedules, and `learningRate` is a protected field. */
class ScheduledAdam extends tf.AdamOptimizer {
  setProgress(progress: number): void {
    this.learningRate = LEARNING_RATE * Math.min(0.1 + progress * 30, 1, 1.5 * (1.01 - progress));
  }
}

function createTensor(rows: number[][]): tf.Tensor2D {
  const width = rows[0]?.length ?? 0;
  const values = new Float32Array(rows.length * width);
  for (const [index, row] of rows.entries()) values.set(row, index * width);
  return tf.tensor2d(values, [rows.length, width]);
}

/** Minimizes the task's mean squared error with Adam, on new examples in every round. */
export function fitNetwork(network: LayersModel, task: Task, rounds: number, random: Sampler) {
  const adam = new ScheduledAdam(LEARNING_RATE, 0.9, 0.99, 1e-7);
  for (let round = 0; round < rounds; round++) {
    const sampled: Example[] = [];
    while (sampled.length < BATCHES_PER_ROUND * BATCH_SIZE) sampled.push(...task.sampleExamples());
    const examples = shuffleItems(sampled, random.uniform);
    let sum = 0;
    for (let step = 0; step < BATCHES_PER_ROUND; step++) {
      const batch = examples.slice(step * BATCH_SIZE, (step + 1) * BATCH_SIZE);
      adam.setProgress((round + step / BATCHES_PER_ROUND) / rounds);
      sum += tf.tidy(() => {
        const rows = createTensor(batch.flatMap((example) => example.window));
        const windows = tf.reshape(rows, [BATCH_SIZE, WINDOW_SIZE, -1]);
        const targets = createTensor(batch.map((example) => example.target));
        const getErrors = () => task.computeErrors(network.apply(windows) as tf.Tensor, targets);
        return adam.minimize(() => tf.mean(tf.square(getErrors())), true)?.arraySync() ?? 0;
      });
    }
    console.error(`Round ${round + 1} of ${rounds}: loss ${(sum / BATCHES_PER_ROUND).toFixed(4)}`);
  }
}

export async function saveNetwork(network: LayersModel, file: string): Promise<void> {
  const values = network.getWeights().flatMap((weight) => [...weight.dataSync()]);
  await writeFile(file, Float32Array.from(values));
}

function transposeMatrices(matrices: tf.Tensor): tf.Tensor {
  return tf.transpose(matrices, matrices.rank === 2 ? [1, 0] : [0, 2, 1]);
}

/**
 * The wasm backend multiplies matrices with SIMD only when neither is flagged as transposed, and
 * every gradient flags one. Transposing beforehand lets training use SIMD too.
 */
export function registerSimdMatMul(): void {
  const original = tf.getKernel(tf.BatchMatMul, 'wasm');
  tf.unregisterKernel(tf.BatchMatMul, 'wasm');
  tf.registerKernel({
    ...original,
    kernelFunc({ inputs, attrs, backend }) {
      const { a, b } = inputs as Record<'a' | 'b', tf.Tensor>;
      return original.kernelFunc({
        inputs: {
          a: attrs?.transposeA ? transposeMatrices(a) : a,
          b: attrs?.transposeB ? transposeMatrices(b) : b,
        },
        attrs: { transposeA: false, transposeB: false },
        backend,
      });
    },
  });
}
