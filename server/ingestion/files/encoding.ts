import { isAscii, isUtf8 } from 'node:buffer';
import { CHUNK_BYTES, peekItems } from './bytes.ts';

/** The supported encodings agree on ASCII, so detection starts at the first non-ASCII chunk. */
export async function* decodeText(bytes: AsyncGenerator<Buffer>): AsyncGenerator<string> {
  for await (const chunk of bytes) {
    if (isAscii(chunk)) {
      yield chunk.toString();
      continue;
    }
    const { head, all } = await peekItems(bytes, CHUNK_BYTES / 2);
    const decoder = new TextDecoder(await detectEncoding(Buffer.concat([chunk, ...head])));
    yield decoder.decode(chunk, { stream: true });
    for await (const next of all) yield decoder.decode(next, { stream: true });
    yield decoder.decode();
  }
}

async function detectEncoding(sample: Buffer): Promise<string> {
  // `sample` may end inside a multi-byte character.
  const completeLines = sample.subarray(0, sample.lastIndexOf('\n') + 1);
  if (isUtf8(isAscii(completeLines) ? sample : completeLines)) return 'UTF-8';
  const { analyse } = await import('chardet');
  // chardet classifies a table with little Chinese as Western, so multi-byte runs decide.
  const runs = sample.toString('latin1').match(/[\x80-\xff]+/g) ?? [];
  const isChinese = runs.filter((run) => run.length > 1).length > runs.length / 2;
  const match = analyse(sample).find(
    ({ name, confidence }) => confidence > 50 && /^(UTF-8|UTF-16.E|GB18030|Big5)$/.test(name),
  );
  return match?.name ?? (isChinese ? 'GB18030' : 'windows-1252');
}
