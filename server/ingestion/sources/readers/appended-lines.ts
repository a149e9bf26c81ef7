/** Collectors append to JSON Lines files, so only the lines after a checkpoint are parsed. */
import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { crc32 } from 'node:zlib';
import { decodeText } from '../../files/encoding.ts';
import { readJsonLines } from '../../files/json-rows.ts';

/** The end of the last complete line. `crc` distinguishes a rewritten file from an appended one. */
export interface Checkpoint {
  byteCount: number;
  lineCount: number;
  crc: number;
}

const FILE_START: Checkpoint = { byteCount: 0, lineCount: 0, crc: 0 };
const LINE_FEED = 10;

export async function isJsonLines(path: string): Promise<boolean> {
  const head = await buffer(createReadStream(path, { end: 2 ** 16 }));
  const lines = head.subarray(0, head.lastIndexOf('\n') + 1);
  return isUtf8(lines) && /^\ufeff?\{[^\n]*\}\r?\n/.test(lines.toString());
}

/** Yields the bytes after `checkpoint`, and advances it past each line break. */
async function* readBytesFrom(path: string, checkpoint: Checkpoint, end?: number) {
  let { byteCount: start, crc } = checkpoint;
  const chunks: AsyncIterable<Buffer> = createReadStream(path, {
    start,
    end,
    highWaterMark: 2 ** 21,
  });
  for await (const chunk of chunks) {
    let length = 0;
    for (let index = chunk.indexOf(LINE_FEED); index >= 0; checkpoint.lineCount++) {
      length = index + 1;
      index = chunk.indexOf(LINE_FEED, length);
    }
    if (length) {
      checkpoint.byteCount = start + length;
      checkpoint.crc = crc32(chunk.subarray(0, length), crc);
    }
    start += chunk.length;
    crc = crc32(chunk, crc);
    yield chunk;
  }
}

/** Yields the rows after `previous`, or all if the file was rewritten. Returns a new checkpoint. */
export async function* readAppendedLines(path: string, growing: boolean, previous = FILE_START) {
  let checkpoint = { ...FILE_START };
  if (previous.byteCount) {
    for await (const _ of readBytesFrom(path, checkpoint, previous.byteCount - 1));
    if (!isDeepStrictEqual(checkpoint, previous)) checkpoint = { ...FILE_START };
  }
  const lineOffset = checkpoint.lineCount;
  for await (const rows of readJsonLines(decodeText(readBytesFrom(path, checkpoint)), growing)) {
    yield rows.map((row) => ({ ...row, line: lineOffset + row.line }));
  }
  return checkpoint;
}
