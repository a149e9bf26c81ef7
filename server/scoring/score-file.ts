import { getTopStance, type PerStance, STANCE_SCORE, type Stance } from '../../common/stances.ts';
import { PAIRS_PER_JOB, type Transport } from '../../workers/jobs/contract.ts';
import { type StancePrediction, selectContext } from '../../workers/jobs/stance/contract.ts';
import { readRecords } from '../ingestion/files/read-records.ts';
import { readTextRow } from '../ingestion/mapping/text-row.ts';

interface Row {
  id?: string;
  text: string;
  target: string;
  /** The author's own words. Empty when there is nothing to score. */
  scoringText: string;
  context?: string[];
}

/** `context` is a list of texts. A table's cell holds that list as JSON, or the parent's text. */
function readContext(record: Record<string, unknown>, line: number): string[] | undefined {
  let value = Object.entries(record).find(([name]) => /^context$/i.test(name.trim()))?.[1];
  if (typeof value === 'string') {
    try {
      value = /^\s*\[\s*["\]]/.test(value) ? JSON.parse(value) : [value];
    } catch {
      throw new Error(`Line ${line}: context is not a valid JSON list.`);
    }
  }
  if (!Array.isArray(value)) return undefined;
  if (value.some((text) => typeof text !== 'string')) {
    throw new Error(`Line ${line}: context must list texts, from the root to the parent.`);
  }
  return selectContext(value.map((text) => readTextRow({ text }).scoringText ?? ''));
}

async function* readRows(file: string, targetOption: string | undefined): AsyncGenerator<Row[]> {
  let hasText = false;
  for await (const records of readRecords(file)) {
    const rows = records.map((row) => {
      if ('problem' in row) throw new Error(`Line ${row.line}: ${row.problem.en}`);
      const { id, text, scoringText = '', target: rowTarget } = readTextRow(row.record);
      const target = targetOption?.trim() || rowTarget;
      hasText ||= text !== undefined;
      if (!target) throw new Error(`Line ${row.line} has no target. Name one with --target.`);
      return {
        id,
        text: text ?? '',
        target,
        scoringText,
        context: readContext(row.record, row.line),
      };
    });
    if (rows.length && !hasText) throw new Error('The file has no column named "text".');
    while (rows.length) yield rows.splice(0, PAIRS_PER_JOB);
  }
}

type Line = Pick<Row, 'id' | 'text' | 'target'> & {
  stance: Stance | null;
  score: number | null;
  probabilities: PerStance | null;
  /** Why there is no stance. */
  status?: 'empty' | 'unreadable';
};

function toOutputLine({ id, text, target }: Row, prediction: StancePrediction | undefined): Line {
  const row = { id, text, target };
  if (prediction?.status !== 'scored') {
    const status = prediction?.status ?? 'empty';
    return { ...row, stance: null, score: null, probabilities: null, status };
  }
  const stance = getTopStance(prediction.probabilities);
  return { ...row, stance, score: STANCE_SCORE[stance], probabilities: prediction.probabilities };
}

async function scoreRows(jobs: Transport, rows: Row[]): Promise<Line[]> {
  const pairs = rows
    .filter((row) => row.scoringText)
    .map(({ target, scoringText, context }) => ({ target, text: scoringText, context }));
  const { predictions } = await jobs.run('stance', { pairs }, new AbortController().signal);
  return rows.map((row) => toOutputLine(row, row.scoringText ? predictions.shift() : undefined));
}

/** The file's rows with their stances, in order, one batch at a time. */
export async function* scoreFile(
  jobs: Transport,
  file: string,
  target: string | undefined,
): AsyncGenerator<Line[]> {
  const maxInFlight = 4 * jobs.listWorkers().reduce((sum, { slots }) => sum + slots, 0);
  const inFlight: Promise<Line[]>[] = [];
  for await (const rows of readRows(file, target)) {
    const lines = scoreRows(jobs, rows);
    lines.catch(() => {}); // The rejection surfaces when this promise is awaited.
    inFlight.push(lines);
    if (inFlight.length > maxInFlight) yield await (inFlight.shift() as Promise<Line[]>);
  }
  for (const lines of inFlight) yield await lines;
}
