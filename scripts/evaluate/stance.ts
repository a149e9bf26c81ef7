/** Measures a stance model through `stancevane score`. */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { Command } from 'commander';
import { resolvePackagePath } from '../../common/package-root.ts';
import type { Stance } from '../../common/stances.ts';
import type { StancePair } from '../../workers/jobs/stance/contract.ts';
import { normalizeModelInput } from '../../workers/jobs/stance/input.ts';
import {
  computeCalibrationError,
  computeFAvg,
  computeMacroF1,
  computeShareError,
  type ScoredExample,
} from './stance-metrics.ts';

interface Example extends StancePair {
  stance: Stance;
}

type NamedSet = [name: string, examples: Example[]];

const POST_SETS = ['zh-maoyan-film', 'zh-taptap-game', 'en-airline'];
const STANCE_SETS = ['nlpcc2016', 'semeval2016', 'c-stance', 'vast', 'c-mtcsd'];
/** At most six characters, with the word for "support" or "agree". */
const BARE_AGREEMENT = /^(?=.*(支持|同意)).{2,6}$/u;

const command = new Command('evaluate stance')
  .argument('[data]', 'a directory with stance/ and posts/; without it, only behaviour is measured')
  .option('--model <model>', 'a directory or a Hugging Face name')
  .option('--validation', 'use validation data: for choosing, and for calibration')
  .parse();
const { model, validation } = command.opts<{ model?: string; validation?: boolean }>();
const [dataDirectory] = command.args;

const parseLines = <Row>(text: string): Row[] =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const readJsonLines = <Row = Example>(...path: string[]) =>
  parseLines<Row>(readFileSync(join(...path), 'utf8'));

function scoreExamples<Row extends Example>(rows: Row[]): (Omit<Row, 'stance'> & ScoredExample)[] {
  const cli = [resolvePackagePath('server/cli/main.ts'), 'score', '-'];
  const output = execFileSync(process.execPath, model ? [...cli, '--model', model] : cli, {
    input: rows.map((row) => JSON.stringify(row, ['text', 'target', 'context'])).join('\n'),
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  return parseLines<ScoredExample>(output).map(({ stance, probabilities }, index) => {
    const row = rows[index] as Row;
    return { ...row, truth: row.stance, stance, probabilities };
  });
}

/** The recipe's split: a set without `val` holds out an eighth of its texts, by checksum. */
function readValidationRows(directory: string): Example[] {
  const isHeldOut = ({ text }: Example) => crc32(normalizeModelInput(text)) % 8 === 0;
  return existsSync(join(directory, 'val.jsonl'))
    ? readJsonLines(directory, 'val.jsonl')
    : readJsonLines(directory, 'train.jsonl').filter(isHeldOut);
}

const readPosts = (directory: string, name: string): Example[] =>
  readJsonLines<{ text: string; topic: string; label: Stance }>(
    directory,
    `posts/${name}.jsonl`,
  ).map(({ text, topic, label }) => ({ text, target: topic, stance: label }));

/** Returns a set that has context twice: with it and without it. */
function readStanceSet(directory: string, name: string): NamedSet[] {
  const path = join(directory, 'stance', name);
  const rows = validation ? readValidationRows(path) : readJsonLines(path, 'test.jsonl');
  if (!rows.some(({ context }) => context?.length)) return [[name, rows]];
  return [
    [`${name}, with context`, rows],
    [`${name}, without context`, rows.map((row) => ({ ...row, context: undefined }))],
  ];
}

/** Real posts that all have one stance toward their target. */
function readUniformSets(directory: string): NamedSet[] {
  const replies = readPosts(directory, 'zh-weibo-checked').filter(
    ({ target, text }) => target === '教育部不建议占用假期补课' && BARE_AGREEMENT.test(text),
  );
  const complaints = readPosts(directory, 'en-airline').filter((row) => row.stance === 'against');
  const relabel = (rows: Example[], changes: Partial<Example>) =>
    rows.map((row) => ({ ...row, ...changes }));
  return [
    ['bare agreement favors a headline', relabel(replies, { stance: 'favor' })],
    [
      'complaints favor a negative claim',
      relabel(complaints, { target: 'Airlines treat customers badly', stance: 'favor' }),
    ],
    ['complaints are against "the airline"', relabel(complaints, { target: 'the airline' })],
  ];
}

const toPercent = (share: number) => Number((100 * share).toFixed(2));
const countCorrect = (rows: ScoredExample[]) =>
  rows.filter(({ stance, truth }) => stance === truth).length;

function printTable(sets: NamedSet[], summarize: (rows: ScoredExample[]) => object): void {
  const entries = sets.map(([name, rows]) => [
    name,
    { rows: rows.length, ...summarize(scoreExamples(rows)) },
  ]);
  console.table(Object.fromEntries(entries));
}

if (dataDirectory) {
  const postSets = validation ? [] : POST_SETS;
  const sets = [
    ...postSets.map((name): NamedSet => [name, readPosts(dataDirectory, name)]),
    ...STANCE_SETS.flatMap((name) => readStanceSet(dataDirectory, name)),
  ];
  printTable(sets, (rows) => ({
    F_avg: toPercent(computeFAvg(rows)),
    'macro-F1': toPercent(computeMacroF1(rows)),
    'share error': toPercent(computeShareError(rows)),
    'calibration error': Number(computeCalibrationError(rows).toFixed(3)),
  }));
  if (!validation) {
    printTable(readUniformSets(dataDirectory), (rows) => ({
      accuracy: toPercent(countCorrect(rows) / rows.length),
    }));
  }
}

const behaviour = scoreExamples(
  readJsonLines<Example & { kind: string; language: string }>(
    resolvePackagePath('models/stance/behaviour.jsonl'),
  ),
);
const passCounts: Record<string, Record<string, string>> = {};
for (const [kind, ofKind] of Map.groupBy(behaviour, (row) => row.kind)) {
  for (const [language, cases] of Map.groupBy(ofKind, (row) => row.language)) {
    passCounts[kind] = {
      ...passCounts[kind],
      [language]: `${countCorrect(cases)} of ${cases.length}`,
    };
  }
}
console.table(passCounts);
