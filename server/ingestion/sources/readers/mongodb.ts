/**
 * Reads a collection with `find` only, so a standalone server and a read-only user suffice. Inserts
 * are read in natural order, regardless of `_id`; updates are found by a full scan.
 */
import { BSON, type Collection, type Db, type FindOptions } from 'mongodb';
import { parseJsonRows } from '../../files/json-rows.ts';
import {
  computeDigest,
  type Entry,
  PAGE_SIZE,
  type Page,
  runFullScan,
  SAMPLE_SIZE,
  type ScanState,
  type SourceReader,
  type SourceWriter,
} from './reader.ts';

const PAGE_BYTES = 8 * 2 ** 20;
const NEWEST_FIRST = { sort: { $natural: -1 }, batchSize: SAMPLE_SIZE } as const;

/** A position is `{ _id }` as base64 BSON, which preserves an id of any type. */
interface Cursor {
  sweep?: ScanState<string>;
  size?: number;
  /** The number of documents that an unthrottled scan has read. */
  read?: number;
}
type DocumentEntry = Entry & { id: Uint8Array };

/** A double above 2^53 has lost digits. Exponent notation indicates that to `parseId`. */
function serializeLargeNumber(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  const isRounded = typeof value === 'number' && value > Number.MAX_SAFE_INTEGER;
  return isRounded ? value.toExponential() : value;
}

function createDocumentEntry(bytes: Uint8Array): DocumentEntry {
  const options = { useBigInt64: true, bsonRegExp: true, validation: { utf8: false } };
  const document = BSON.deserialize(bytes, options);
  const id = BSON.serialize({ _id: document._id });
  const parseRows = () => parseJsonRows(JSON.stringify(document, serializeLargeNumber), 0);
  return { id, key: computeDigest(id), digest: computeDigest(bytes), parseRows };
}

/** Yields pages of at most `PAGE_SIZE` documents, or `firstSize` for the first page. */
async function* readPages(collection: Collection, options: FindOptions, firstSize = PAGE_SIZE) {
  let [page, bytes, size] = [[] as DocumentEntry[], 0, firstSize];
  for await (const raw of collection.find<Uint8Array>({}, { ...options, raw: true })) {
    page.push(createDocumentEntry(raw));
    bytes += raw.length;
    if (page.length < size && bytes < PAGE_BYTES) continue;
    yield page;
    [page, bytes, size] = [[], 0, PAGE_SIZE];
  }
  if (page.length) yield page;
}

async function fetchPage(collection: Collection, position?: string): Promise<Page<string>> {
  const last = position ? Buffer.from(position, 'base64') : undefined;
  // `$gt` compares only ids of one BSON type, whereas the index bound `min` crosses types.
  const min = last && BSON.deserialize(last, { promoteValues: false });
  const options = { hint: { _id: 1 }, min, limit: PAGE_SIZE, batchSize: PAGE_SIZE };
  const entries: DocumentEntry[] = [];
  for await (const page of readPages(collection, options)) {
    entries.push(...page.filter(({ id }) => !last?.equals(id)));
    if (entries.length) break;
  }
  const id = entries.at(-1)?.id;
  return { entries, position: id && Buffer.from(id).toString('base64'), isLast: !id };
}

/** Reads in reverse insertion order until it reaches documents that were already seen. */
async function readNewest(collection: Collection, writer: SourceWriter<Cursor>, size: number) {
  const before = writer.cursor;
  let remainingCount = size - (before?.size ?? 0);
  let isFirst = true;
  for await (const page of readPages(collection, NEWEST_FIRST, SAMPLE_SIZE)) {
    const unseen = await writer.filterUnseen(page);
    remainingCount -= unseen.length;
    if (unseen.at(-1) !== page.at(-1) && (remainingCount <= 0 || !isFirst)) {
      await writer.storeUnseen(unseen, { ...before, size });
      return;
    }
    // An interruption here would leave unread inserts behind seen ones. `{}` forces a full scan.
    await writer.storeUnseen(unseen, {}, Math.max(0, remainingCount));
    isFirst = false;
  }
  await writer.storeUnseen([], { ...before, size });
}

export function createMongoReader(db: Db, name: string): SourceReader<Cursor> {
  const collection = db.collection(name);
  return {
    async readSample() {
      const options = { hint: { _id: 1 }, sort: { _id: -1 }, limit: SAMPLE_SIZE } as const;
      const documents = await collection.find<Uint8Array>({}, { ...options, raw: true }).toArray();
      const rows = documents.flatMap((raw) => createDocumentEntry(raw).parseRows());
      if (documents.length) return { rows, size: await collection.estimatedDocumentCount() };
      const listing = db.listCollections({}, { nameOnly: true, authorizedCollections: true });
      return { rows, size: 0, others: (await listing.toArray()).map((other) => other.name) };
    },
    async read(writer) {
      const size = await collection.estimatedDocumentCount();
      const { sweep, size: knownSize } = writer.cursor ?? {};
      if (sweep && !sweep.hurried && size !== knownSize) await readNewest(collection, writer, size);
      const fetchNextPage = (position?: string) => fetchPage(collection, position);
      await runFullScan(writer.cursor?.sweep, size, fetchNextPage, (entries, next) => {
        if (!next.hurried) return writer.storeUnseen(entries, { size, sweep: next });
        const read = (writer.cursor?.read ?? 0) + entries.length;
        return writer.storeUnseen(entries, { sweep: next, read }, Math.max(0, size - read));
      });
    },
  };
}
