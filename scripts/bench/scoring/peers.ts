/** The two baselines of the scoring benchmark. They are exported once, to the cache directory. */
import { execFileSync, execSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { resolvePackagePath } from '../../../common/package-root.ts';
import { openEncoder } from '../../../workers/jobs/stance/encoder.ts';
import { MAX_TOKENS } from '../../../workers/jobs/stance/input.ts';
import { locateModel } from '../../../workers/jobs/stance/locate.ts';
import { createScorer } from '../../../workers/jobs/stance/scorer.ts';
import { forkModule } from '../../../workers/transports/fork-module.ts';

export type ScoreAll = (target: string, texts: string[]) => Promise<void>;

const CACHE = join(envPaths('stancevane', { suffix: '' }).cache, 'bench-peers');

function installRecipePython(): string {
  if (process.env.RECIPE_PYTHON) return process.env.RECIPE_PYTHON;
  const python = join(CACHE, 'venv', process.platform === 'win32' ? 'Scripts' : 'bin', 'python');
  const version = readFileSync(resolvePackagePath('models/stance/recipe/.python-version'), 'utf8');
  execFileSync(`python${version.trim()}`, ['-m', 'venv', join(CACHE, 'venv')]);
  const requirements = resolvePackagePath('models/stance/recipe/requirements.txt');
  execFileSync(python, ['-m', 'pip', 'install', '-q', '-r', requirements]);
  return python;
}

export function preparePeers(): void {
  mkdirSync(CACHE, { recursive: true });
  if (!existsSync(join(CACHE, 'stock/onnx/model_quantized.onnx'))) {
    console.error('Exporting the models to compare with. This needs Python, once.');
    execFileSync(installRecipePython(), [
      resolvePackagePath('models/stance/recipe/peers.py'),
      CACHE,
    ]);
  }
  if (!existsSync(join(CACHE, 'node_modules/@huggingface/transformers'))) {
    writeFileSync(join(CACHE, 'package.json'), '{}');
    execSync('npm install --ignore-scripts @huggingface/transformers', { cwd: CACHE });
  }
}

/** 12 layers of 768 in fp32, one post at a time on all cores. */
export async function createPaperScorer(): Promise<ScoreAll> {
  const model = await locateModel(join(CACHE, 'paper'));
  const score = await createScorer(model, await openEncoder(model, availableParallelism()));
  return async (target, texts) => {
    for (const text of texts) await score(target, text);
  };
}

/** Runs in a child process, because two builds of ONNX Runtime cannot load in one process. */
export function startTransformersJs() {
  const child = forkModule('scripts/bench/scoring/transformers-js', [CACHE, String(MAX_TOKENS)]);
  const createBatchScorer =
    (size: number): ScoreAll =>
    async (target, texts) => {
      child.send({ target, texts, size });
      await once(child, 'message');
    };
  return { createBatchScorer, close: () => child.kill() };
}
