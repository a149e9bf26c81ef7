import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { AppError } from '../../../common/errors.ts';
import { LIMIT_MESSAGES, LIMITS } from '../../../common/file-limits.ts';

export const CHUNK_BYTES = 2 ** 17;

/** Throws a 413 error if `byteCount` exceeds `LIMITS.fileBytes`. */
export function checkFileSize(byteCount: number): void {
  if (byteCount > LIMITS.fileBytes) throw new AppError(LIMIT_MESSAGES.fileBytes, { status: 413 });
}

export async function* limitBytes(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let byteCount = 0;
  for await (const chunk of bytes) {
    byteCount += chunk.length;
    checkFileSize(byteCount);
    yield chunk;
  }
}

export async function* decompressGzip(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* pipeline(Readable.from(bytes), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && /^Z_/.test(`${error.code}`))) throw error;
    throw new AppError({
      en: `The gzip file is damaged or truncated (${error.message}).`,
      zh: `gzip 文件已损坏或不完整（${error.message}）。`,
    });
  }
}

/** Returns `head`, the first items with a total length of `minLength` or more, and `all` items. */
export async function peekItems<Item extends { length: number }>(
  items: AsyncIterable<Item>,
  minLength: number,
): Promise<{ head: Item[]; all: AsyncGenerator<Item> }> {
  const iterator = items[Symbol.asyncIterator]();
  const head: Item[] = [];
  for (let length = 0; length < minLength;) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
    length += next.value.length;
  }
  async function* all() {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, all: all() };
}
