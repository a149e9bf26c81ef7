import { hash } from 'node:crypto';
import type { LocalizedMessage } from '../../../../common/errors.ts';
import type { RecordRow } from '../../files/record-row.ts';

/** One item of a source: a document, a list element or a row of a file. */
export interface Entry {
  /** `key` identifies the entry, and `digest` its version. Both come from `computeDigest`. */
  key: string;
  digest: string;
  /** Called only for a new or changed entry. The writer numbers rows whose `line` is 0. */
  parseRows(): RecordRow[];
}

export function computeDigest(content: string | Uint8Array): string {
  return hash('sha1', content, 'buffer').readBigUInt64BE().toString();
}

/** Creates an entry that has no identity other than `content`. */
export function createContentEntry(content: string, parseRows: () => RecordRow[]): Entry {
  const digest = computeDigest(content);
  return { key: digest, digest, parseRows };
}

/** The operations through which a reader stores its entries. */
export interface SourceWriter<Cursor> {
  /** The last committed cursor. */
  readonly cursor: Cursor | undefined;
  /** Commits `rows` and `cursor` in one transaction. */
  store(rows: RecordRow[], cursor: Cursor, backlog?: number): Promise<void>;
  /** Like `store`, for the new or changed `entries`. Returns their count. */
  storeUnseen(entries: Entry[], cursor?: Cursor, backlog?: number): Promise<number>;
  filterUnseen<Item extends Entry>(entries: Item[]): Promise<Item[]>;
  /** Returns the entries that have a row which cannot be mapped to a post. */
  findRejected(entries: Entry[]): Promise<Set<Entry | undefined>>;
  /** Reports an error that does not stop the reader. */
  warn(message: LocalizedMessage): void;
}

export interface Sample {
  rows: RecordRow[];
  /** The number of documents, entries or files. */
  size: number;
  /** If the configured name has no data: the collections or keys that exist. */
  others?: string[];
}

export interface SourceReader<Cursor = unknown> {
  readSample(): Promise<Sample>;
  /** Resolves when no unread entry remains. */
  read(writer: SourceWriter<Cursor>): Promise<void>;
}

export const SAMPLE_SIZE = 100;
export const PAGE_SIZE = 1000;

const MIN_SCAN_INTERVAL_MS = 10_000;
const SCAN_INTERVAL_MS_PER_ENTRY = 3;

export interface ScanState<Position> {
  dueAt: number;
  after?: Position;
  /** Unread entries are known to exist, so the scan is unthrottled. Stored under this key. */
  hurried?: boolean;
}

export interface Page<Position> {
  entries: Entry[];
  position?: Position;
  isLast: boolean;
}

export function scheduleNextScan(entryCount: number): ScanState<never> {
  const intervalMs = Math.max(MIN_SCAN_INTERVAL_MS, SCAN_INTERVAL_MS_PER_ENTRY * entryCount);
  return { dueAt: Date.now() + intervalMs };
}

/**
 * Reads all entries, one page per poll, to find changes before the end of a collection or list.
 * Without `state`, as on the first poll and after "fetch now", it starts at once, unthrottled.
 */
export async function runFullScan<Position>(
  state: ScanState<Position> | undefined,
  entryCount: number,
  fetchPage: (position?: Position) => Promise<Page<Position>>,
  storeUnseen: (entries: Entry[], state: ScanState<Position>) => Promise<number>,
): Promise<void> {
  let current = state ?? { dueAt: 0, hurried: true };
  while (current.dueAt <= Date.now()) {
    const { entries, position, isLast } = await fetchPage(current.after);
    current = isLast ? scheduleNextScan(entryCount) : { ...current, after: position };
    const unseenCount = await storeUnseen(entries, current);
    if (!current.hurried && unseenCount <= entries.length / 2) return;
  }
}
