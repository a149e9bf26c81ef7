// No library is used: exceljs's streaming reader corrupts multi-byte characters that span two
// chunks, and read-excel-file holds the whole workbook in memory.
import { posix } from 'node:path';
import { AppError } from '../../../common/errors.ts';
import { LIMIT_MESSAGES, LIMITS } from '../../../common/file-limits.ts';
import { convertSerialDate } from '../values/parse-timestamp.ts';
import type { CellRow } from './table.ts';
import type { XmlListener, Zip } from './zip.ts';

type Attributes = Partial<Record<string, string>>;

interface Workbook {
  zip: Zip;
  sheets: { name: string; path: string }[];
  strings: string[];
  /** Whether each cell style formats a date or a time. */
  dateStyles: boolean[];
  /** 1462 for the 1904 date system of older Macs, otherwise 0. */
  epochOffsetDays: number;
}

const SHARED_STRINGS_PATH = 'xl/sharedStrings.xml';
/** The ids of the built-in date and time formats, including the East Asian ones. */
const DATE_FORMAT_ID = /^(1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8])$/;
const FORMAT_LITERAL = /"[^"]*"|\[[^\]]*\]|\\./g;
const ESCAPED_CHARACTER = /_x([\da-f]{4})_/gi;

export async function readWorkbookMetadata(zip: Zip): Promise<Workbook> {
  if (!zip.getPartSize('xl/workbook.xml')) {
    throw new AppError({
      en: 'This zip file is not an xlsx workbook. Unpack it, or save it as .xlsx or CSV.',
      zh: '此压缩包不是 xlsx 工作簿，请先解压，或另存为 .xlsx 或 CSV。',
    });
  }
  if (zip.getPartSize(SHARED_STRINGS_PATH) > LIMITS.workbookStringBytes) {
    throw new AppError(LIMIT_MESSAGES.workbookStringBytes, { status: 413 });
  }
  const parse = (path: string, listener: XmlListener) =>
    Array.fromAsync(zip.parsePart(path, listener));
  const workbook: Workbook = { zip, sheets: [], strings: [], dateStyles: [], epochOffsetDays: 0 };
  const paths = new Map<string | undefined, string>();
  await parse('xl/_rels/workbook.xml.rels', {
    open: (_, { Id, Target = '' }) => paths.set(Id, posix.resolve('/xl', Target).slice(1)),
  });
  await parse('xl/workbook.xml', {
    open(tag, { name = '', state = 'visible', date1904 = '', ...attributes }) {
      if (/^(1|true)$/.test(date1904)) workbook.epochOffsetDays = 1462;
      const path = paths.get(Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1]);
      if (tag === 'sheet' && path && state === 'visible') workbook.sheets.push({ name, path });
    },
  });
  const formatCodes = new Map<string, string>();
  let inCellStyles = false;
  await parse('xl/styles.xml', {
    open(tag, { numFmtId = '', formatCode = '' }) {
      if (tag === 'numFmt') formatCodes.set(numFmtId, formatCode.replace(FORMAT_LITERAL, ''));
      inCellStyles ||= tag === 'cellXfs';
      if (tag !== 'xf' || !inCellStyles) return;
      const code = formatCodes.get(numFmtId);
      workbook.dateStyles.push(code ? /[ydhs]/i.test(code) : DATE_FORMAT_ID.test(numFmtId));
    },
  });
  const stringListener = createTextListener('si', (text) => workbook.strings.push(text));
  await parse(SHARED_STRINGS_PATH, stringListener);
  return workbook;
}

/** Concatenates the text runs of each `itemTag` element, without formulas and phonetic runs. */
function createTextListener(itemTag: string, onText: (text: string) => void) {
  let text = '';
  let isValue = false;
  let isPhonetic = false;
  return {
    open(tag) {
      isPhonetic ||= tag === 'rPh';
      isValue = !isPhonetic && (tag === 't' || tag === 'v');
    },
    text(part) {
      if (isValue) text += part;
    },
    close(tag) {
      isValue = false;
      if (tag === 'rPh') isPhonetic = false;
      if (tag !== itemTag) return;
      onText(text.replace(ESCAPED_CHARACTER, (_, hex) => String.fromCharCode(Number(`0x${hex}`))));
      text = '';
    },
  } satisfies XmlListener;
}

/** Yields every cell as text: numbers with all their digits, and dates as wall-clock time. */
export async function* readSheet(
  workbook: Workbook,
  path: string,
  onProgress?: (fraction: number) => void,
): AsyncGenerator<CellRow[]> {
  let rows: CellRow[] = [];
  let row: CellRow = { line: 0, cells: [] };
  let cell: Attributes = {};
  let column = 0;
  const texts = createTextListener('c', (text) => {
    column = cell.r ? parseColumnNumber(cell.r) : column + 1;
    if (!text) return;
    if (column > LIMITS.columns) throw new AppError(LIMIT_MESSAGES.columns);
    while (row.cells.length < column) row.cells.push('');
    row.cells[column - 1] = formatCell(text, cell, workbook);
  });
  const listener: XmlListener = {
    open(tag, attributes) {
      if (tag === 'row')
        [row, column] = [{ line: Number(attributes.r) || row.line + 1, cells: [] }, 0];
      if (tag === 'c') cell = attributes;
      texts.open(tag);
    },
    text: texts.text,
    close(tag) {
      texts.close(tag);
      if (tag === 'row' && row.cells.length) rows.push(row);
    },
  };
  for await (const fraction of workbook.zip.parsePart(path, listener)) {
    onProgress?.(fraction);
    yield rows;
    rows = [];
  }
}

function parseColumnNumber(reference: string): number {
  const letters = /^[A-Z]*/.exec(reference)?.[0] ?? '';
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
}

function formatCell(text: string, { t: type = 'n', s: style }: Attributes, workbook: Workbook) {
  if (type === 's') return workbook.strings[Number(text)] ?? '';
  if (type === 'b') return String(text === '1');
  const days = Number(text);
  const isDate = type === 'n' && workbook.dateStyles[Number(style)] && days >= 0 && days < 1e6;
  if (!isDate) return text;
  const wallTime = new Date(convertSerialDate(days + workbook.epochOffsetDays));
  const [date = '', clock] = wallTime.toISOString().split(/[T.]/);
  if (days < 1) return clock ?? '';
  return Number.isInteger(days) ? date : `${date} ${clock}`;
}
