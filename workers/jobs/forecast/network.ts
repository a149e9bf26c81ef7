import type { EventEmitter } from 'node:events';
import { readFile } from 'node:fs/promises';
import '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';
import { initializers, type LayersModel, layers, sequential } from '@tensorflow/tfjs-layers';

/** The number of buckets in the network's input. */
export const WINDOW_SIZE = 5;
const LAYER_COUNT = 4;
const UNIT_COUNT = 24;

export interface NetworkShape {
  inputs: number;
  outputs: number;
}

/** The backend adds process-wide handlers that rethrow every uncaught error, so remove them. */
async function startBackend(): Promise<void> {
  const host: EventEmitter = process;
  const events = ['uncaughtException', 'unhandledRejection'];
  const existingListeners = new Set(events.flatMap((event) => host.listeners(event)));
  const started = await tf.setBackend('wasm');
  for (const event of events) {
    const added = host.listeners(event).filter((listener) => !existingListeners.has(listener));
    for (const listener of added) host.off(event, listener as () => void);
  }
  if (!started) throw new Error('The WebAssembly backend did not start.');
}

/** The paper's network: four LSTM layers and a dense layer, with seeded initial weights. */
export async function buildNetwork({ inputs, outputs }: NetworkShape): Promise<LayersModel> {
  await startBackend();
  const createInitializer = (scale: number, seed: number) =>
    initializers.varianceScaling({ scale, seed });
  const stack = Array.from({ length: LAYER_COUNT }, (_, layer) =>
    layers.lstm({
      units: UNIT_COUNT,
      returnSequences: layer < LAYER_COUNT - 1,
      recurrentActivation: 'sigmoid',
      // Each layer's gates attenuate the signal, so upper layers get larger initial weights.
      kernelInitializer: createInitializer(layer === 0 ? 1 : 5, 1 + layer),
      recurrentInitializer: createInitializer(0.3, 11 + layer),
      implementation: 2,
      ...(layer === 0 && { inputShape: [WINDOW_SIZE, inputs] }),
    }),
  );
  const dense = layers.dense({ units: outputs, kernelInitializer: createInitializer(0.5, 21) });
  return sequential({ layers: [...stack, dense] });
}

/** `file` holds all weights in the order of `getWeights`, as little-endian float32. */
export async function loadNetwork(shape: NetworkShape, file: string): Promise<LayersModel> {
  const [network, bytes] = await Promise.all([buildNetwork(shape), readFile(file)]);
  const values = new Float32Array(new Uint8Array(bytes).buffer);
  if (values.length !== network.countParams()) {
    throw new Error(`${file} has ${values.length} weights; expected ${network.countParams()}.`);
  }
  let end = 0;
  tf.tidy(() => {
    const weights = network.getWeights().map(({ size, shape }) => {
      end += size;
      return tf.tensor(values.slice(end - size, end), shape);
    });
    network.setWeights(weights);
  });
  return network;
}

/** Runs `network` on every sliding window of `WINDOW_SIZE` consecutive `rows`. */
export function predictWindows(network: LayersModel, rows: number[][]): number[][] {
  const windows = rows
    .slice(WINDOW_SIZE - 1)
    .map((_, start) => rows.slice(start, start + WINDOW_SIZE));
  return tf.tidy(() => (network.predictOnBatch(tf.tensor3d(windows)) as tf.Tensor2D).arraySync());
}
