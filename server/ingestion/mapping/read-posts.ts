import { setImmediate } from 'node:timers/promises';
import { AppError, type LocalizedMessage } from '../../../common/errors.ts';
import type { Post } from '../../corpus/posts/post.ts';
import type { Mapping } from '../../corpus/sources/mapping.ts';
import { type ReadOptions, readRecords } from '../files/read-records.ts';
import { extractRecords, type RecordRow } from '../files/record-row.ts';
import { getLayout, type Layout, type Row } from '../formats/layout.ts';
import { unpackRecords } from '../formats/unpack.ts';
import { type FormatHints, inferFormatHints } from './format-hints.ts';
import { mapRecord, type PostOptions } from './map-record.ts';

export interface Rejection {
  row: RecordRow;
  problem: LocalizedMessage;
  author?: string;
  postedAt?: number;
}

export interface MappedBatch {
  posts: Post[];
  skipped: number;
  rejections: Rejection[];
  hints: FormatHints;
  /** The name of the first post's format. */
  format?: string;
}

/** Mapping yields to the event loop after this many rows, so that requests are served. */
const ROWS_PER_SLICE = 500;

/** Maps `inputRows` to posts, with the hints inferred from them and from `options.hints`. */
export async function mapRows(inputRows: RecordRow[], options: PostOptions): Promise<MappedBatch> {
  const rows = inputRows.flatMap(unpackRow);
  const addLayout = (record: Row['record']) => ({
    record,
    layout: getLayout(record, options.mapping),
  });
  const hints = inferFormatHints(extractRecords(rows).map(addLayout), options);
  const current = { ...options, hints };
  const batch: MappedBatch = { posts: [], skipped: 0, rejections: [], hints };
  for (const [index, row] of rows.entries()) {
    if (index % ROWS_PER_SLICE === ROWS_PER_SLICE - 1) await setImmediate();
    current.fileName = row.fileName;
    const result = 'problem' in row ? { problem: row.problem } : mapRecord(row.record, current);
    if ('skipped' in result) batch.skipped++;
    else if ('problem' in result) batch.rejections.push({ row, ...result });
    else {
      batch.posts.push(result.post);
      batch.format ??= result.format;
    }
  }
  return batch;
}

function unpackRow(row: RecordRow): RecordRow | RecordRow[] {
  if ('problem' in row) return row;
  const records = unpackRecords(row.record);
  return records[0] === row.record ? row : records.map((record) => ({ ...row, record }));
}

/** Each batch requires a scan of the stored keys, so batches are large. */
const BATCH_ROWS = 35_000;
/** A chunk covers about 128 kB of the file, so this limits the size of a batch of long rows. */
const BATCH_CHUNKS = 128;

/** Yields the rows of `file` in large batches. Rows before an error are yielded before it. */
export async function* readBatches(file: string, options?: ReadOptions) {
  const chunks: RecordRow[][] = [];
  try {
    for await (const chunk of readRecords(file, options)) {
      chunks.push(chunk);
      const rowCount = chunks.reduce((sum, rows) => sum + rows.length, 0);
      if (rowCount >= BATCH_ROWS || chunks.length >= BATCH_CHUNKS) yield chunks.splice(0).flat();
    }
  } finally {
    if (chunks.length) yield chunks.flat();
  }
}

/** Yields the posts of `file` in batches. Throws if it is empty or lacks a required column. */
export async function* readPosts(file: string, options: PostOptions, readOptions?: ReadOptions) {
  let hints: MappedBatch['hints'] | undefined;
  for await (const rows of readBatches(file, readOptions)) {
    const batch = await mapRows(rows, { ...options, hints });
    if (!hints) requireColumns(rows, options.mapping);
    hints = batch.hints;
    yield batch;
  }
  if (!hints) throw new AppError(NO_ROWS_MESSAGE);
}

export const NO_ROWS_MESSAGE = { en: 'The file has no rows.', zh: '文件中没有数据行。' };

/** Throws if no row has a text column, or no row has a time column. */
export function requireColumns(rows: RecordRow[], mapping?: Mapping): void {
  const records = extractRecords(rows);
  const hasLayout = (predicate: (layout: Layout) => unknown) =>
    records.some((record) => predicate(getLayout(record, mapping)));
  const hasText = hasLayout(({ getters }) => getters.text || getters.title);
  if (!records[0] || (hasText && hasLayout(({ getters }) => getters.postedAt))) return;
  if (hasLayout(({ isNonPost, format }) => isNonPost || format.platform)) return;
  const headings = Object.keys(records[0]).slice(0, 30).join(', ').slice(0, 500).toWellFormed();
  const [en, zh, field] = hasText ? ['time', '发布时间', 'postedAt'] : ['text', '正文', 'text'];
  throw new AppError({
    en: `No column was recognised as the ${en}. The columns are: ${headings}. Choose it on the import page, or with --map ${field}=COLUMN.`,
    zh: `未能识别${zh}所在的列。现有的列：${headings}。请在导入页面选择，或使用 --map ${field}=列名。`,
  });
}
