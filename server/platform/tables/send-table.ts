/** Sends a table as a file. Reports share its download options, file name and audit entry. */

import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import type { Response } from 'express';
import { z } from 'zod';
import type { Language, LocalizedMessage } from '../../../common/errors.ts';
import type { User } from '../../../common/roles.ts';
import { STANCE_LABELS } from '../../../common/stances.ts';
import type { App } from '../app.ts';
import { writeAuditEntry } from '../audit.ts';
import { createIsoTimeFormatter } from './iso-time.ts';
import { maskMentions } from './mask-mentions.ts';
import type { Cell, Column, Sheet, Table } from './table.ts';
import { writeCsv, writeJsonLines } from './write-text.ts';
import { writeXlsx } from './write-xlsx.ts';

export const downloadOptions = z
  .object({
    language: z.enum(['en', 'zh']).describe("By default, the request's language."),
    mentions: z.stringbool().describe('true leaves @mentions as they were written.'),
  })
  .partial();

interface DownloadContext<Query = z.output<typeof downloadOptions>> {
  user: User;
  query: Query;
  language: Language;
  res: Response;
}

export const getDownloadLanguage = (context: DownloadContext): Language =>
  context.query.language ?? context.language;

export async function beginDownload(
  app: App,
  context: DownloadContext,
  { name, extension }: { name: LocalizedMessage; extension: string },
): Promise<void> {
  const { text, ...query } = context.query as Record<string, unknown>;
  const parameters = Object.entries(query).map(([key, value]) => `${key}=${value}`);
  await writeAuditEntry(app.store, context.user, 'export.download', {
    name: name.en,
    format: extension,
    // A search can quote a post, and the audit log must contain no post text.
    query: [...parameters, ...(text ? ['text=…'] : [])].join('&'),
    mentions: context.query.mentions ? 'shown' : 'masked',
  });
  const slug = name[getDownloadLanguage(context)].match(/[\p{L}\p{N}]+/gu)?.join('-') ?? '';
  context.res.attachment(`${slug}-${new Date().toISOString().slice(0, 10)}.${extension}`);
}

/** Extend an export route's query schema with these options. */
export const exportOptions = downloadOptions.extend({
  format: z.enum(['csv', 'xlsx', 'jsonl']).default('csv'),
});
type ExportContext = DownloadContext<z.output<typeof exportOptions>>;

const toByteStream = (write: (sheet: Sheet) => AsyncIterable<string>) => (sheet: Sheet) =>
  Readable.from(write(sheet), { objectMode: false });

const FORMATS = {
  csv: { write: toByteStream(writeCsv), type: 'text/csv' },
  jsonl: { write: toByteStream(writeJsonLines), type: 'application/x-ndjson; charset=utf-8' },
  xlsx: { write: writeXlsx, type: 'xlsx' },
};

/** Bounds how long the event loop is blocked between chunks. */
const ROWS_PER_CHUNK = 500;

function createSheet<Row>(table: Table<Row>, context: ExportContext): Sheet {
  const { rows, timeZone = 'UTC' } = table;
  const columns = Object.entries(table.columns) as [keyof Row & string, Column][];
  // JSON Lines is for programs, so its keys and values are not localized.
  const isChinese = getDownloadLanguage(context) === 'zh' && context.query.format !== 'jsonl';
  const formatTime = createIsoTimeFormatter(timeZone);
  const formatters = {
    time: (cell: Cell) => formatTime(cell as number),
    post: (cell: Cell) => (context.query.mentions ? cell : maskMentions(cell as string)),
    stance: (cell: Cell) => (isChinese ? STANCE_LABELS[cell as 'favor'].zh : cell),
  };
  const toCells = (row: Row) =>
    columns.map(([key, { kind }]) => {
      const cell = (row[key] ?? null) as Cell;
      return kind && cell !== null ? formatters[kind](cell) : cell;
    });
  async function* streamChunks() {
    for await (const batch of Array.isArray(rows) ? [rows] : rows) {
      for (let offset = 0; offset < batch.length; offset += ROWS_PER_CHUNK) {
        yield batch.slice(offset, offset + ROWS_PER_CHUNK).map(toCells);
        await setImmediate();
      }
    }
  }
  return {
    headings: columns.map(([key, { zh }]) => (isChinese ? zh : key)),
    isTime: columns.map(([, { kind }]) => kind === 'time'),
    timeZone,
    chunks: streamChunks(),
  };
}

/** Streams `table` as a file download, with backpressure, and writes an audit entry. */
export async function sendTable<Row>(app: App, context: ExportContext, table: Table<Row>) {
  const { format } = context.query;
  await beginDownload(app, context, { name: table.name, extension: format });
  const { write, type } = FORMATS[format];
  await pipeline(write(createSheet(table, context)), context.res.type(type));
}
