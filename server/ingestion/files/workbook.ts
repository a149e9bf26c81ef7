import { buffer } from 'node:stream/consumers';
import { AppError } from '../../../common/errors.ts';
import type { ReadOptions } from './read-records.ts';
import type { RecordRow } from './record-row.ts';
import { readSheet, readWorkbookMetadata } from './sheet.ts';
import { type CellRow, countKnownHeadings, HEADING_SEARCH_ROWS, readTable } from './table.ts';
import { openZip } from './zip.ts';

/** Reads the sheets that have known headings, or all sheets if none has. */
export async function* readWorkbook(
  file: string | AsyncIterable<Buffer>,
  { onProgress }: ReadOptions,
): AsyncGenerator<RecordRow[]> {
  // A zip file's central directory is at its end, so a stream must be buffered.
  const pathOrContent = typeof file === 'string' ? file : await buffer(file);
  using resources = new DisposableStack();
  try {
    const workbook = await readWorkbookMetadata(await openZip(pathOrContent, resources));
    const recognizedSheets = [];
    for (const sheet of workbook.sheets) {
      if (await hasKnownHeadings(readSheet(workbook, sheet.path))) recognizedSheets.push(sheet);
    }
    const sheets = recognizedSheets.length ? recognizedSheets : workbook.sheets;
    for (const [index, { name, path }] of sheets.entries()) {
      const reportProgress = (fraction: number) => onProgress?.((index + fraction) / sheets.length);
      for await (const rows of readTable(readSheet(workbook, path, reportProgress))) {
        yield sheets.length > 1 ? rows.map((row) => ({ ...row, sheet: name })) : rows;
      }
    }
  } catch (error) {
    if (error instanceof AppError || !(error instanceof Error)) throw error;
    throw new AppError({
      en: `The workbook is damaged or truncated (${error.message}).`,
      zh: `工作簿已损坏或不完整（${error.message}）。`,
    });
  }
}

async function hasKnownHeadings(batches: AsyncIterable<CellRow[]>): Promise<boolean> {
  const rows: CellRow[] = [];
  for await (const batch of batches) if (rows.push(...batch) >= HEADING_SEARCH_ROWS) break;
  return rows.slice(0, HEADING_SEARCH_ROWS).some((row) => countKnownHeadings(row.cells) >= 2);
}
