/** A streaming xlsx writer. Libraries measured at least twice the CPU time on 100,000 rows. */

import { once } from 'node:events';
import { PassThrough, type Readable } from 'node:stream';
import { escapeUTF8 } from 'entities';
import { ZipFile } from 'yazl';
import { DAY_MS } from '../../../common/time.ts';
import type { Cell, Sheet } from './table.ts';
import { renderWorkbookParts, SHEET_END, SHEET_START, STYLE } from './xlsx-parts.ts';

/** Excel's limits. Further rows continue on the next sheet. */
const MAX_ROWS_PER_SHEET = 1_048_576;
const MAX_CELL_LENGTH = 32_767;

/** Characters that XML forbids, and text that matches the `_xHHHH_` escape syntax. */
const NEEDS_ESCAPE = /[^\t\n\r -\ufffd]|_(?=x[\dA-F]{4}_)/gi;

const escapeCodeUnit = (unit: string) =>
  `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;

function renderTextCell(text: string, style = 0): string {
  const escaped = text.slice(0, MAX_CELL_LENGTH).replace(NEEDS_ESCAPE, escapeCodeUnit);
  const xml = escapeUTF8(escaped).replaceAll('\r', '&#13;');
  return `s="${style}" t="inlineStr"><is><t xml:space="preserve">${xml}</t></is>`;
}

function renderCell(cell: NonNullable<Cell>, isTime?: boolean): string {
  if (typeof cell === 'number') return `><v>${cell}</v>`;
  if (typeof cell === 'boolean') return `t="b"><v>${Number(cell)}</v>`;
  if (!isTime) return renderTextCell(cell);
  // Excel stores a date as days since 1899-12-30, in local time.
  return `s="${STYLE.time}"><v>${Date.parse(`${cell.slice(0, 19)}Z`) / DAY_MS + 25_569}</v>`;
}

function getColumnName(index: number): string {
  if (index < 0) return '';
  return getColumnName(Math.floor(index / 26) - 1) + String.fromCharCode(65 + (index % 26));
}

/** Yields the sheets' XML as [sheet number, fragment] pairs. */
async function* renderSheets(sheet: Sheet, rowsPerSheet: number): AsyncGenerator<[number, string]> {
  const { headings, isTime, timeZone } = sheet;
  const columnNames = headings.map((_, index) => getColumnName(index));
  function renderRow(rowNumber: number, cells: (string | false)[]): string {
    const elements = cells.map((cell, index) =>
      cell ? `<c r="${columnNames[index]}${rowNumber}" ${cell}</c>` : '',
    );
    return `<row r="${rowNumber}">${elements.join('')}</row>`;
  }
  const headingCells = headings.map((heading, index) =>
    renderTextCell(isTime[index] ? `${heading} (${timeZone})` : heading, STYLE.heading),
  );
  const sheetStart = SHEET_START + renderRow(1, headingCells);
  let [sheetNumber, rowNumber, xml] = [1, 1, sheetStart];
  for await (const rows of sheet.chunks) {
    for (const row of rows) {
      if (rowNumber === rowsPerSheet) {
        yield [sheetNumber++, xml + SHEET_END];
        [rowNumber, xml] = [1, sheetStart];
      }
      const cells = row.map((cell, index) => cell !== null && renderCell(cell, isTime[index]));
      xml += renderRow(++rowNumber, cells);
    }
    yield [sheetNumber, xml];
    xml = '';
  }
  yield [sheetNumber, xml + SHEET_END];
}

export function writeXlsx(sheet: Sheet, rowsPerSheet = MAX_ROWS_PER_SHEET): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const closeController = new AbortController();
  output.once('close', () => closeController.abort());

  async function writeEntries(): Promise<void> {
    const entries: PassThrough[] = [];
    for await (const [sheetNumber, xml] of renderSheets(sheet, rowsPerSheet)) {
      const entry = entries[sheetNumber - 1] ?? new PassThrough();
      if (sheetNumber > entries.length) {
        entries.at(-1)?.end();
        entries.push(entry);
        zip.addReadStream(entry, `xl/worksheets/sheet${sheetNumber}.xml`, { compressionLevel: 1 });
      }
      if (!entry.write(xml)) await once(entry, 'drain', { signal: closeController.signal });
    }
    entries.at(-1)?.end();
    for (const [path, xml] of Object.entries(renderWorkbookParts(entries.length))) {
      zip.addBuffer(Buffer.from(xml), path);
    }
    zip.end();
  }
  writeEntries().catch((error) => output.destroy(error));
  return output;
}
