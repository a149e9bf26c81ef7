import type { Redis } from 'ioredis';
import { parseJsonRows } from '../../files/json-rows.ts';
import {
  createContentEntry,
  type Entry,
  PAGE_SIZE,
  type Page,
  runFullScan,
  type ScanState,
  type SourceWriter,
  scheduleNextScan,
} from './reader.ts';

const ANCHOR_SIZE = 8;

/** Indices shift when another consumer pops, so `anchor` holds the digests before `next`. */
export interface Position {
  next: number;
  anchor: string[];
}

export interface ListCursor {
  end?: Position;
  sweep?: ScanState<Position>;
  /** While draining: whether each committed, not yet removed entry was rejected, by digest. */
  committed?: Record<string, boolean>;
}

export const createListEntry = (text: string): Entry =>
  createContentEntry(text, () => parseJsonRows(text, 0));

/** Pops and trims move entries only toward the head, so the anchor is searched backward. */
export async function fetchListPage(
  fetchRange: (from: number, to: number) => Promise<string[]>,
  { next, anchor }: Position = { next: 0, anchor: [] },
  size = PAGE_SIZE,
): Promise<Page<Position> & { position: Position }> {
  for (let from = next - anchor.length; ; from = Math.max(0, from - size)) {
    const entries = (await fetchRange(from, from + anchor.length + size - 1)).map(createListEntry);
    const digests = entries.map(({ digest }) => digest);
    const anchorIndex = digests.findIndex((_, index) =>
      anchor.every((digest, offset) => digests[index + offset] === digest),
    );
    if (anchorIndex < 0 && from > 0) continue;
    return {
      entries: anchorIndex < 0 ? entries : entries.slice(anchorIndex + anchor.length),
      position: { next: from + entries.length, anchor: digests.slice(-ANCHOR_SIZE) },
      isLast: entries.length < anchor.length + size,
    };
  }
}

/** Reads the list without modifying it. */
export async function readList(redis: Redis, key: string, writer: SourceWriter<ListCursor>) {
  const size = await redis.llen(key);
  const fetchPage = (position?: Position) =>
    fetchListPage((from, to) => redis.lrange(key, from, to), position);
  for (let isLast = false; !isLast;) {
    const cursor = writer.cursor ?? { sweep: scheduleNextScan(size) };
    const page = await fetchPage(cursor.end);
    const backlog = Math.max(0, size - page.position.next);
    await writer.storeUnseen(page.entries, { ...cursor, end: page.position }, backlog);
    isLast = page.isLast;
  }
  // Finds entries that were pushed at the head or overwritten.
  await runFullScan(writer.cursor?.sweep, size, fetchPage, (entries, state) =>
    writer.storeUnseen(entries, { ...writer.cursor, sweep: state }),
  );
}

/**
 * Removes by value, so only committed entries are removed despite concurrent pushes and pops. It
 * checks that each is still near the head, because LREM would otherwise scan the whole list.
 */
const REMOVE_COMMITTED = `
  local head_counts = {}
  for _, value in ipairs(redis.call('LRANGE', KEYS[1], 0, ${2 * PAGE_SIZE})) do
    head_counts[value] = (head_counts[value] or 0) + 1
  end
  for index = 1, #ARGV, 2 do
    local value, rejected = ARGV[index], ARGV[index + 1] == 'true'
    if (head_counts[value] or 0) > 0 then
      head_counts[value] = head_counts[value] - 1
      if rejected then redis.call('RPUSH', KEYS[2], value) end
      redis.call('LREM', KEYS[1], 1, value)
    end
  end`;

/** Rejected entries move to `<key>:rejected`, so an incorrect mapping loses no data. */
export async function drainList(redis: Redis, key: string, writer: SourceWriter<ListCursor>) {
  for (let backlog = await redis.llen(key); backlog > 0; backlog -= PAGE_SIZE) {
    const values = await redis.lrangeBuffer(key, 0, PAGE_SIZE - 1);
    const entries = values.map((value) => ({ ...createListEntry(value.toString()), value }));
    const committed = { ...writer.cursor?.committed };
    const uncommitted = entries.filter(({ digest }) => !(digest in committed));
    const rejected = await writer.findRejected(uncommitted);
    for (const entry of uncommitted) committed[entry.digest] = rejected.has(entry);
    const rows = uncommitted.flatMap((entry) => entry.parseRows());
    await writer.store(rows, { committed }, Math.max(0, backlog - entries.length));

    const pairs = entries.flatMap(({ value, digest }) => [value, `${committed[digest]}`]);
    await redis.eval(REMOVE_COMMITTED, 2, key, `${key}:rejected`, ...pairs);
    await writer.store([], {});
  }
}
