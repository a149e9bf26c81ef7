import { SaxesParser } from 'saxes';
import yauzl, { type Entry } from 'yauzl';
import { AppError } from '../../../common/errors.ts';
import { LIMIT_MESSAGES, LIMITS } from '../../../common/file-limits.ts';
import { checkFileSize } from './bytes.ts';

/** `tag` has no namespace prefix. */
export interface XmlListener {
  open?(tag: string, attributes: Record<string, string>): void;
  text?(text: string): void;
  close?(tag: string): void;
}

export type Zip = Awaited<ReturnType<typeof openZip>>;

const MAX_PARTS = 10_000;
const stripNamespace = (name: string) => name.slice(name.indexOf(':') + 1);

/** Opens a zip file of XML parts, and defers its closing to `resources`. */
export async function openZip(file: string | Buffer, resources: DisposableStack) {
  const zip = await (typeof file === 'string'
    ? yauzl.openPromise(file, { autoClose: false })
    : yauzl.fromBufferPromise(file));
  resources.defer(() => zip.close());
  if (zip.entryCount > MAX_PARTS) throw new Error(`it has more than ${MAX_PARTS} parts`);
  const entries: Entry[] = await Array.fromAsync(zip.eachEntry());
  // yauzl fails a part that decompresses to more than its declared size.
  checkFileSize(entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0));
  const entryByPath = new Map(entries.map((entry) => [entry.fileName.toLowerCase(), entry]));
  return {
    /** Returns the uncompressed size in bytes, or 0 for a missing part. */
    getPartSize: (path: string) => entryByPath.get(path.toLowerCase())?.uncompressedSize ?? 0,
    /** Yields the parsed fraction after each chunk. A missing part is treated as empty. */
    async *parsePart(path: string, listener: XmlListener): AsyncGenerator<number> {
      const entry = entryByPath.get(path.toLowerCase());
      if (!entry) return;
      const parser = new SaxesParser({ position: false });
      let lengthSinceTag = 0;
      parser.on('opentag', ({ name, attributes }) => {
        lengthSinceTag = 0;
        listener.open?.(stripNamespace(name), attributes as Record<string, string>);
      });
      parser.on('text', (text) => listener.text?.(text));
      parser.on('cdata', (text) => listener.text?.(text));
      parser.on('closetag', ({ name }) => listener.close?.(stripNamespace(name)));
      const decoder = new TextDecoder();
      let bytesRead = 0;
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        const text = decoder.decode(chunk, { stream: true });
        lengthSinceTag += text.length;
        if (lengthSinceTag > LIMITS.rowCharacters) throw new AppError(LIMIT_MESSAGES.rowCharacters);
        parser.write(text);
        bytesRead += chunk.length;
        yield bytesRead / entry.uncompressedSize;
      }
      parser.close();
    },
  };
}
