import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { AppError } from '../../../common/errors.ts';
import { CHUNK_BYTES, checkFileSize, decompressGzip, limitBytes, peekItems } from './bytes.ts';
import { decodeText } from './encoding.ts';
import { readJsonDocument } from './json-document.ts';
import { IGNORED_LINE, readJsonLines } from './json-rows.ts';
import type { RecordRow } from './record-row.ts';
import { readTable } from './table.ts';

export interface ReadOptions {
  /** The file name. Defaults to the base name of the path. */
  name?: string;
  /** A collector may still be writing, so an incomplete last row is omitted, not rejected. */
  growing?: boolean;
  /** Receives the fraction of the file that has been read, from 0 to 1. */
  onProgress?(fraction: number): void;
}

const GZIP_MAGIC = '1f8b';
const ZIP_MAGIC = '504b0304';
/** Common unsupported file types, by magic number. */
const UNSUPPORTED_BY_MAGIC: Record<string, [name: string, en: string, zh: string]> = {
  d0cf11e0: [
    '.xls',
    'Save it as .xlsx, without a password, or as CSV.',
    '请另存为不带密码的 .xlsx 或 CSV。',
  ],
  '28b52ffd': ['zstd', 'Unpack it first: zstd -d --long=31.', '请先解压：zstd -d --long=31。'],
  '377abcaf': ['7z', 'Unpack it first.', '请先解压。'],
  '52617221': ['RAR', 'Unpack it first.', '请先解压。'],
  '50415231': ['Parquet', 'Export it as CSV or JSON Lines.', '请导出为 CSV 或 JSON Lines。'],
};

/** Yields batches of the rows of `file` (`-` is stdin). The content determines the file type. */
export async function* readRecords(
  file: string,
  options: ReadOptions = {},
): AsyncGenerator<RecordRow[]> {
  const size = file === '-' ? 0 : await getFileSize(file);
  const stream =
    file === '-' ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  async function* reportProgress() {
    let bytesRead = 0;
    for await (const chunk of stream) {
      bytesRead += chunk.length;
      if (size) options.onProgress?.(Math.min(1, bytesRead / size));
      yield chunk;
    }
  }
  try {
    const namedOptions = { ...options, name: options.name ?? basename(file) };
    yield* readBytes(reportProgress(), namedOptions, size ? file : undefined);
  } finally {
    stream.destroy();
  }
}

/** Like `readRecords`, for a byte stream. With `path`, a workbook is not buffered in memory. */
export async function* readBytes(
  bytes: AsyncIterable<Buffer>,
  options: ReadOptions = {},
  path?: string,
): AsyncGenerator<RecordRow[]> {
  const { head, all } = await peekItems(limitBytes(bytes), 4);
  const magic = Buffer.concat(head).toString('hex', 0, 4);
  const unsupported = UNSUPPORTED_BY_MAGIC[magic];
  if (unsupported) {
    const [name, en, zh] = unsupported;
    throw new AppError({
      en: `${name} files cannot be read. ${en}`,
      zh: `无法读取 ${name} 文件。${zh}`,
    });
  }
  const content = magic.startsWith(GZIP_MAGIC) ? limitBytes(decompressGzip(all)) : all;
  const batches =
    magic === ZIP_MAGIC
      ? (await import('./workbook.ts')).readWorkbook(path ?? content, options)
      : readText(decodeText(content), options);
  for await (const rows of batches) {
    for (const row of rows) row.fileName = options.name;
    if (rows.length) yield rows;
  }
}

async function* readText(texts: AsyncIterable<string>, { growing }: ReadOptions) {
  const { head, all } = await peekItems(texts, CHUNK_BYTES);
  const sample = head.join('').slice(0, CHUNK_BYTES);
  if (sample.split('\0', 1000).length > Math.min(999, 2 + sample.length / 100)) {
    throw new AppError({
      en: 'This is not a CSV, TSV, JSON, JSON Lines or xlsx file.',
      zh: '这不是 CSV、TSV、JSON、JSON Lines 或 xlsx 文件。',
    });
  }
  const syntax = detectSyntax(sample);
  if (syntax === 'lines') return yield* readJsonLines(all, growing);
  if (syntax === 'document') return yield* readJsonDocument(all, growing);
  const { readCsv, detectDelimiter } = await import('./csv.ts');
  yield* readTable(readCsv(all, detectDelimiter(sample), growing));
}

function detectSyntax(sample: string): 'lines' | 'document' | 'table' {
  const lines = sample.split(/\r\n?|\n/).filter((line) => !IGNORED_LINE.test(line));
  const [first = '', second = ''] = lines.map((line) => line.trim());
  if (/^\[\s*([[{\]"]|$)/.test(first + second) || /^\{.*\[$/.test(first)) return 'document';
  const objects = lines.filter((line) => /^\s*\{.*\},?\s*$/s.test(line));
  if (second && objects.length >= lines.length / 2) return 'lines';
  return first.startsWith('{') ? 'document' : 'table';
}

/** Returns 0 for a pipe. Throws if `file` is missing or exceeds `LIMITS.fileBytes`. */
export async function getFileSize(file: string): Promise<number> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats || stats.isDirectory()) {
    throw new AppError({ en: `File ${file} does not exist.`, zh: `找不到文件 ${file}。` });
  }
  checkFileSize(stats.size);
  return stats.isFile() ? stats.size : 0;
}
