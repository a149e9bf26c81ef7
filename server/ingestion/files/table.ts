import type { LocalizedMessage } from '../../../common/errors.ts';
import { LIMIT_MESSAGES, LIMITS } from '../../../common/file-limits.ts';
import { isKnownHeading } from '../formats/detect-format.ts';
import { peekItems } from './bytes.ts';
import { createParseError, type RecordRow } from './record-row.ts';

export interface CellRow {
  line: number;
  cells: string[];
  problem?: LocalizedMessage;
}

/** The heading row may follow titles and export notes, within this many rows. */
export const HEADING_SEARCH_ROWS = 50;
const DATE = /^\s*(\d{4}[-/年]\d\d?[-/月]\d|\d\d?\/\d\d?\/\d{4})/;

const countNonEmpty = (cells: string[]) => cells.filter((cell) => cell.trim()).length;

export function countKnownHeadings(cells: string[]): number {
  return new Set(cells.slice(0, LIMITS.columns).filter(isKnownHeading)).size;
}

/** Returns the row with most known headings, or else the first wider than half the median. */
function findHeadingRow(rows: CellRow[]): CellRow | undefined {
  const knownCounts = rows.map((row) => countKnownHeadings(row.cells));
  const maxKnownCount = Math.max(...knownCounts);
  if (maxKnownCount >= 2) return rows[knownCounts.indexOf(maxKnownCount)];
  const widths = rows.map((row) => countNonEmpty(row.cells)).filter(Boolean);
  const medianWidth = widths.toSorted((a, b) => a - b)[Math.floor(widths.length / 2)] ?? 1;
  return rows.find((row) => countNonEmpty(row.cells) > medianWidth / 2);
}

function normalizeHeadings(cells: string[]): string[] {
  const seen = new Set<string>();
  return cells.map((cell, index) => {
    const name = cell.trim();
    const heading = name && !seen.has(name) && name !== '__proto__' ? name : `column ${index + 1}`;
    seen.add(heading);
    return heading;
  });
}

/** Finds the heading row, and converts the rows after it to records. */
export async function* readTable(batches: AsyncIterable<CellRow[]>): AsyncGenerator<RecordRow[]> {
  const { head, all } = await peekItems(batches, HEADING_SEARCH_ROWS);
  const headingRow = findHeadingRow(head.flat().slice(0, HEADING_SEARCH_ROWS));
  const cells = headingRow?.cells ?? [];
  // A candidate that contains a date is a data row, so the table has no heading row.
  const isData = countKnownHeadings(cells) < 2 && cells.some((cell) => DATE.test(cell));
  const firstLine = headingRow && !isData ? headingRow.line + 1 : 0;
  let headings = normalizeHeadings(isData ? cells.map(() => '') : cells);

  function toRecordRows({ line, cells, problem }: CellRow): RecordRow[] {
    if (cells.length > LIMITS.columns) throw createParseError(line, LIMIT_MESSAGES.columns);
    if (problem) return [{ line, problem, raw: cells.join('\t') }];
    if (line < firstLine || !cells.some((cell) => cell.trim())) return [];
    if (isHeadingRow(cells, headings)) {
      headings = normalizeHeadings(cells);
      return [];
    }
    const names = insertOmittedHeadings(headings, cells);
    if (cells.length > names.length && countNonEmpty(cells.slice(names.length))) {
      const extraCells = {
        en: `The row has ${cells.length} cells under ${names.length} headings. A text that contains the delimiter must be quoted.`,
        zh: `该行有 ${cells.length} 个单元格，而表头只有 ${names.length} 列。含分隔符的文本需要加引号。`,
      };
      return [{ line, problem: extraCells, raw: cells.join('\t') }];
    }
    const record: Record<string, string> = {};
    names.forEach((heading, index) => {
      record[heading] = cells[index] ?? '';
    });
    return [{ line, record }];
  }

  for await (const batch of all) yield batch.flatMap(toRecordRows);
}

/** Headings recur because collectors write them on each run and users concatenate files. */
function isHeadingRow(cells: string[], headings: string[]): boolean {
  const first = cells[0]?.trim() ?? '';
  const isRepeated = (cell: string, index: number) => cell.trim() === (headings[index] ?? '');
  if (first === headings[0] && cells.every(isRepeated)) return cells.length > 1;
  if (/\d/.test(first) || cells.some((cell) => /\d\d/.test(cell))) return false;
  return countKnownHeadings(cells) >= 3;
}

/** Some weibo-crawler versions write a cell after each 视频url column, but no heading for it. */
function insertOmittedHeadings(headings: string[], cells: string[]): string[] {
  const index = headings.indexOf('日期');
  const isShifted = index >= 0 && !DATE.test(cells[index] ?? '');
  if (!isShifted || !DATE.test(cells[index + 1] ?? '')) return headings;
  return headings.flatMap((name) => (name.endsWith('视频url') ? [name, `${name} (live)`] : name));
}
