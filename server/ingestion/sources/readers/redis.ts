import type { Redis } from 'ioredis';
import { AppError } from '../../../../common/errors.ts';
import { parseJson, parseJsonRows } from '../../files/json-rows.ts';
import type { RecordRow } from '../../files/record-row.ts';
import { PAGE_SIZE, SAMPLE_SIZE, type SourceReader, type SourceWriter } from './reader.ts';
import { drainList, type ListCursor, readList } from './redis-list.ts';

/** Redis deletes empty lists, so a missing key (type `none`) is not an error. */
async function getKeyType(redis: Redis, key: string) {
  const type = await redis.type(key);
  if (type === 'list' || type === 'stream' || type === 'none') return type;
  const message = {
    en: `The key has the type ${type}, not list or stream. scrapy-redis stores posts in <spider>:items.`,
    zh: `该键的类型是 ${type}，不是列表或流。scrapy-redis 把帖子存放在 <爬虫名>:items 中。`,
  };
  throw new AppError(message, { field: 'connection.key' });
}

/** Returns some list and stream keys as suggestions, or none if SCAN is not permitted. */
async function sampleKeys(redis: Redis): Promise<string[]> {
  const scans = ['list', 'stream'].map((type) => redis.scan(0, 'COUNT', 1000, 'TYPE', type));
  return (await Promise.all(scans).catch(() => [])).flatMap(([, keys]) => keys);
}

export function createRedisReader(
  redis: Redis,
  { key, drain }: { key: string; drain: boolean },
): SourceReader<ListCursor & StreamCursor> {
  return {
    async readSample() {
      const type = await getKeyType(redis, key);
      if (type === 'none') return { rows: [], size: 0, others: await sampleKeys(redis) };
      if (type === 'stream') {
        const newest = await redis.xrevrange(key, '+', '-', 'COUNT', SAMPLE_SIZE);
        return { rows: newest.flatMap(parseStreamEntry), size: await redis.xlen(key) };
      }
      const newest = await redis.lrange(key, -SAMPLE_SIZE, -1);
      const rows = newest.flatMap((text) => parseJsonRows(text, 0));
      return { rows, size: await redis.llen(key) };
    },
    async read(writer) {
      const type = await getKeyType(redis, key);
      if (type === 'stream') await readStream(redis, key, writer);
      else if (type === 'list') await (drain ? drainList : readList)(redis, key, writer);
    },
  };
}

interface StreamCursor {
  lastId?: string;
}

/** Stream values are strings, so collectors encode nested objects as JSON. */
function parseFieldValue(value: string): unknown {
  try {
    return /^\s*\{/.test(value) ? parseJson(value) : value;
  } catch {
    return value;
  }
}

/** An entry's fields form the record, unless its only field contains the record as JSON. */
function parseStreamEntry([, flat]: [id: string, flat: string[]]): RecordRow[] {
  const [, onlyValue = ''] = flat;
  if (flat.length === 2 && /^\s*[{[]/.test(onlyValue)) return parseJsonRows(onlyValue, 0);
  const fields = flat.flatMap((value, index) =>
    index % 2 ? [[flat[index - 1], parseFieldValue(value)]] : [],
  );
  return parseJsonRows(JSON.stringify(Object.fromEntries(fields)), 0);
}

const isBefore = (id: string, other: string) =>
  id.localeCompare(other, 'en', { numeric: true }) < 0;

/** Uses no consumer group, because joining one is a write. */
async function readStream(redis: Redis, key: string, writer: SourceWriter<StreamCursor>) {
  const [newest] = await redis.xrevrange(key, '+', '-', 'COUNT', 1);
  if (!newest) return;
  const storedId = writer.cursor?.lastId ?? '0-0';
  // If the newest id precedes the cursor, the stream was deleted and recreated.
  let lastId = isBefore(newest[0], storedId) ? '0-0' : storedId;
  while (isBefore(lastId, newest[0])) {
    const entries = (await redis.xread('COUNT', PAGE_SIZE, 'STREAMS', key, lastId))?.[0]?.[1] ?? [];
    lastId = entries.at(-1)?.[0] ?? newest[0];
    await writer.store(entries.flatMap(parseStreamEntry), { lastId });
  }
}
