import { type AccuracyScores, MEMBERS, type PerAttribute } from '../../common/audience.ts';
import { mapAttributes } from '../../workers/algorithms/audience/model.ts';
import { evaluateFile } from '../analytics/audience/evaluate.ts';
import { readSettings } from '../platform/settings.ts';

const ACCURACIES = ['majority', ...MEMBERS, 'ensemble'] as const;

function formatScoreTable(scores: PerAttribute<AccuracyScores>): string {
  const rows = Object.entries(scores).map(([attribute, attributeScores]) => [
    attribute,
    ...ACCURACIES.map((column) => attributeScores[column].toFixed(3)),
    MEMBERS.map((member) => attributeScores.weights[member].toFixed(3)).join(' '),
    attributeScores.usable ? '' : ' (does not beat the majority)',
  ]);
  const formatLine = (cells: string[]) => cells.map((cell) => cell.padEnd(10)).join('');
  const headings = ['', ...ACCURACIES, `weights (${MEMBERS.join(', ')})`];
  return [headings, ...rows].map((cells) => formatLine(cells).trimEnd()).join('\n');
}

export async function printEvaluation(file: string, options: { json?: boolean; encoder?: string }) {
  const { workers } = readSettings();
  const encoder = options.encoder || undefined;
  const results = await evaluateFile(file, { encoder, workers, report: console.error });
  const scores = mapAttributes(results, (result) => result.scores);
  const accuracies = mapAttributes(
    scores,
    ({ classes: _, usable: __, ...accuracies }) => accuracies,
  );
  console.log(options.json ? JSON.stringify(accuracies) : formatScoreTable(scores));
}
