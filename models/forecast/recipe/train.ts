// Trains the shipped forecast weights, or with --plain the paper's network as a baseline.

import { buildNetwork } from '../../../workers/jobs/forecast/network.ts';
import { MIXER_FILE, MIXER_SHAPE } from '../../../workers/jobs/forecast/run.ts';
import { fitNetwork, registerSimdMatMul, saveNetwork } from './fit.ts';
import { createSampler } from './sampler.ts';
import { createSeriesSampler, parseSeriesArguments } from './series.ts';
import { createMixerTask, createPlainTask, PLAIN_FILE, PLAIN_SHAPE } from './tasks.ts';

const SEED = 20_160_601;
const FORMS = {
  mixer: { shape: MIXER_SHAPE, file: MIXER_FILE, task: createMixerTask, rounds: 45 },
  plain: { shape: PLAIN_SHAPE, file: PLAIN_FILE, task: createPlainTask, rounds: 6 },
};

const [dataDirectory, isPlain] = parseSeriesArguments('models/forecast/recipe/train.ts', 'plain');

const { shape, file, task, rounds } = isPlain ? FORMS.plain : FORMS.mixer;
const random = createSampler(SEED);
const network = await buildNetwork(shape);
registerSimdMatMul();
fitNetwork(network, task(createSeriesSampler(dataDirectory, random)), rounds, random);
await saveNetwork(network, file);
console.error(`Wrote ${file}`);
