import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import {
  createPopulation,
  runSimulation,
} from '../../workers/algorithms/dynamics/hegselmann-krause.ts';
import { classifyOutcome } from '../../workers/jobs/dynamics/outcome.ts';

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

const toNumber = (input: string): number => (DECIMAL.test(input) ? Number(input) : Number.NaN);

function parseEpsilon(input: string): number {
  const epsilon = toNumber(input);
  if (epsilon > 0 && epsilon <= 2) return epsilon;
  throw new Error(`--epsilon must be a number above 0 and up to 2, but is "${input}".`);
}

function parseOpinions(content: string): number[] {
  const opinions: number[] = [];
  content.split('\n').forEach((line, index) => {
    const input = line.trim();
    if (!input) return;
    const opinion = toNumber(input);
    if (Number.isNaN(opinion) || Math.abs(opinion) > 1) {
      const excerpt = JSON.stringify(input.slice(0, 40));
      throw new Error(`Line ${index + 1} is not a number from -1 to 1: ${excerpt}`);
    }
    opinions.push(opinion);
  });
  if (!opinions.length) throw new Error('There are no opinions. Write one number a line.');
  return opinions;
}

export async function printSimulation(file: string, options: { epsilon: string }): Promise<void> {
  const epsilon = parseEpsilon(options.epsilon);
  const opinions = parseOpinions(await text(file === '-' ? process.stdin : createReadStream(file)));
  const { steps, clusters } = runSimulation(createPopulation(opinions), epsilon);
  console.log(JSON.stringify({ outcome: classifyOutcome(clusters).outcome, steps, clusters }));
}
