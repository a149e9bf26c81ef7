import { basename } from 'node:path';
import type { LocalizedMessage } from '../../../../common/errors.ts';
import { describeConnectionError } from '../../../platform/connections/clients.ts';
import { readRecords } from '../../files/read-records.ts';
import type { RecordRow } from '../../files/record-row.ts';
import { readBatches } from '../../mapping/read-posts.ts';
import { type Checkpoint, isJsonLines, readAppendedLines } from './appended-lines.ts';
import { type DataFile, listDataFiles } from './directory-files.ts';
import {
  computeDigest,
  createContentEntry,
  type Entry,
  SAMPLE_SIZE,
  type SourceReader,
  type SourceWriter,
} from './reader.ts';

/** Collectors buffer their writes, so the last line may be incomplete for minutes. */
const GROWING_WINDOW_MS = 5 * 60_000;
/** A read error in a file changed this recently is ignored: it may be a partial copy. */
const COPY_GRACE_MS = 10_000;
const FILES_TO_SAMPLE = 5;

type FileVersion = Entry & DataFile & { growing: boolean };

/** The digest changes with the file, and again when `growing` ends, so the last row is read. */
function getFileVersion(file: DataFile): FileVersion {
  const growing = Date.now() - file.modifiedAt < GROWING_WINDOW_MS;
  const digest = computeDigest(`${file.size} ${file.modifiedAt} ${file.changedAt} ${growing}`);
  return { ...file, growing, key: computeDigest(file.name), digest, parseRows: () => [] };
}

function createRowEntry({ name }: DataFile, row: RecordRow): Entry {
  const content = 'record' in row ? row.record : (row.raw ?? row.line);
  const sheet = row.sheet ? `${name} (${row.sheet})` : name;
  return createContentEntry(JSON.stringify([name, content]), () => [
    { ...row, sheet, fileName: basename(name) },
  ]);
}

function describeFileError(name: string, error: unknown): LocalizedMessage {
  const { en, zh } = describeConnectionError(error, null);
  return { en: `${name}: ${en}`, zh: `${name}：${zh}` };
}

/** Returns the first rows of the newest file that has any. */
async function readSampleRows(files: DataFile[]): Promise<RecordRow[]> {
  let failure: unknown;
  for (const file of files.slice(-FILES_TO_SAMPLE).reverse()) {
    try {
      for await (const rows of readRecords(file.path, getFileVersion(file))) {
        return rows.slice(0, SAMPLE_SIZE);
      }
    } catch (error) {
      failure ??= error;
    }
  }
  if (failure) throw failure;
  return [];
}

/** Has no cursor: the writer's seen entries record which file versions and rows were read. */
export function createDirectoryReader(path: string, dataDirectory: string): SourceReader {
  const checkpoints = new Map<string, Checkpoint>();
  /** The digest of each unreadable file, by name. It is retried after a restart or "fetch now". */
  const failedDigests = new Map<string, string>();

  async function* readNewRows(file: FileVersion): AsyncGenerator<RecordRow[] | LocalizedMessage> {
    const { path, name, growing } = file;
    try {
      if (!(await isJsonLines(path))) return yield* readBatches(path, { growing });
      checkpoints.set(name, yield* readAppendedLines(path, growing, checkpoints.get(name)));
    } catch (error) {
      yield describeFileError(name, error);
    }
  }

  async function readFile(file: FileVersion, writer: SourceWriter<unknown>): Promise<void> {
    for await (const rows of readNewRows(file)) {
      if (!Array.isArray(rows)) {
        if (Date.now() - file.changedAt < COPY_GRACE_MS && file.growing) return;
        failedDigests.set(file.name, file.digest);
        return writer.warn(rows);
      }
      await writer.storeUnseen(rows.map((row) => createRowEntry(file, row)));
    }
    await writer.storeUnseen([file]);
  }

  return {
    async readSample() {
      const files = await listDataFiles(path, dataDirectory);
      return { rows: await readSampleRows(files), size: files.length };
    },
    async read(writer) {
      const warn = (name: string, error: unknown) => writer.warn(describeFileError(name, error));
      const files = await listDataFiles(path, dataDirectory, warn);
      for (const file of await writer.filterUnseen(files.map(getFileVersion))) {
        if (file.size && failedDigests.get(file.name) !== file.digest) await readFile(file, writer);
      }
    },
  };
}
