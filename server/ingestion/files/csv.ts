import { finished } from 'node:stream/promises';
import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { LIMIT_MESSAGES, LIMITS } from '../../../common/file-limits.ts';
import { countLineBreaks, createParseError } from './record-row.ts';
import { type CellRow, countKnownHeadings, HEADING_SEARCH_ROWS } from './table.ts';

const DELIMITERS = [',', '\t', ';', '|'];
const OPTIONS: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
  max_record_size: LIMITS.rowCharacters,
};

/** Returns the delimiter that yields most known headings, or else most rows of equal width. */
export function detectDelimiter(sample: string): string {
  const options = { ...OPTIONS, to: HEADING_SEARCH_ROWS, skip_records_with_error: true };
  const scores = DELIMITERS.map((delimiter) => {
    const rows = parseAll(sample, { ...options, delimiter }).filter((cells) => cells.join(''));
    const knownCount = Math.max(0, ...rows.map(countKnownHeadings));
    const rowsByWidth = Map.groupBy(rows, (cells) => cells.length);
    rowsByWidth.delete(1);
    const equalWidthCount = Math.max(0, ...rowsByWidth.values().map((group) => group.length));
    return knownCount * HEADING_SEARCH_ROWS * 2 + equalWidthCount;
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ',';
}

/** With `growing`, a last row without a line break is omitted until the next read. */
export async function* readCsv(
  texts: AsyncIterable<string>,
  delimiter: string,
  growing = false,
): AsyncGenerator<CellRow[]> {
  let line = 1;
  let rows: CellRow[] = [];
  const parser = parse({ ...OPTIONS, delimiter }).on('data', (cells: string[]) => {
    const lastLine = cells.reduce((sum, cell) => sum + countLineBreaks(cell), line);
    const isUnclosed = lastLine > line && hasUnclosedQuote(cells, delimiter);
    const problem = isUnclosed ? describeUnclosedQuote(lastLine) : undefined;
    if (!cells[0]?.startsWith('```')) rows.push({ line, cells, problem });
    line = lastLine + 1;
  });
  const completion = finished(parser).catch((error: unknown) => error);
  let endsWithNewline = true;
  for await (const text of texts) {
    if (text) endsWithNewline = /[\r\n]$/.test(text);
    // Appended runs leave byte-order marks inside the file, which would hide an opening quote.
    await new Promise((resolve) => parser.write(text.replaceAll('\ufeff', ''), resolve));
    yield rows;
    rows = [];
    if (parser.errored) break;
  }
  parser.end();
  const error = await completion;
  yield growing && !endsWithNewline && !error ? rows.slice(0, -1) : rows;
  if (!(error instanceof CsvError)) return;
  if (error.code === 'CSV_MAX_RECORD_SIZE')
    throw createParseError(line, LIMIT_MESSAGES.rowCharacters);
  if (error.code !== 'CSV_QUOTE_NOT_CLOSED') throw error;
  if (!growing) yield [{ line, cells: [], problem: describeUnclosedQuote(Number(error.lines)) }];
}

/** csv-parse returns a cell with an unclosed quote together with that quote and the next rows. */
function hasUnclosedQuote(cells: string[], delimiter: string): boolean {
  const multilineCells = cells.filter((cell) => cell.startsWith('"') && /[\r\n]/.test(cell));
  const width = cells.length;
  return width >= 2 && multilineCells.some((cell) => cell.split(delimiter).length >= width);
}

function describeUnclosedQuote(lastLine: number) {
  return {
    en: `A quote opens here and is not closed, so the lines up to ${lastLine} could not be read.`,
    zh: `此处的引号没有闭合，直到第 ${lastLine} 行的内容都无法读取。`,
  };
}
