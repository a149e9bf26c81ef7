import { stringify } from 'csv-stringify/sync';
import type { Cell, Sheet } from './table.ts';

/** Excel would parse these as numbers and lose digits. A trailing tab keeps them as text. */
const NUMBER_LIKE = /^(\d{12,}|0\d+|\d+e\d+)$/i;

function formatCsvRows(rows: Cell[][]): string {
  return stringify(rows, {
    record_delimiter: 'windows',
    quoted_string: true,
    escape_formulas: true,
    cast: { boolean: String, string: (text) => (NUMBER_LIKE.test(text) ? `${text}\t` : text) },
  });
}

export async function* writeCsv({ headings, chunks }: Sheet): AsyncGenerator<string> {
  // Without the byte order mark, Chinese Excel reads the file as GBK.
  yield `\ufeff${formatCsvRows([headings])}`;
  for await (const rows of chunks) yield formatCsvRows(rows);
}

export async function* writeJsonLines({ headings, chunks }: Sheet): AsyncGenerator<string> {
  const keys = headings.map((heading) => `${JSON.stringify(heading)}:`);
  const formatLine = (row: Cell[]) =>
    `{${row.map((cell, index) => keys[index] + JSON.stringify(cell))}}\n`;
  for await (const rows of chunks) yield rows.map(formatLine).join('');
}
