import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Request } from 'express';
import { AppError } from '../../../common/errors.ts';
import { checkFileSize, limitBytes } from '../files/bytes.ts';
import { readRecords } from '../files/read-records.ts';
import type { RecordRow } from '../files/record-row.ts';
import { NO_ROWS_MESSAGE } from '../mapping/read-posts.ts';

/** An uploaded file, kept on disk between its preview and its import. */
export interface Upload {
  id: string;
  path: string;
  name: string;
  /** The first rows, for the preview. */
  head: RecordRow[];
  usedAt: number;
}

const HEAD_ROWS = 1000;
const HEAD_CHUNKS = 16;
/** An upload is not pseudonymized yet, so it must expire. */
const UPLOAD_TTL_MS = 60 * 60_000;
const EXPIRED = {
  en: 'The upload has expired. Choose the file again.',
  zh: '上传已过期，请重新选择文件。',
};

export type UploadStore = ReturnType<typeof createUploadStore>;

export function createUploadStore(directory: string) {
  const pendingUploads = new Map<string, Upload>();
  const ownedIds = new Set<string>();

  async function remove(id: string): Promise<void> {
    pendingUploads.delete(id);
    await rm(join(directory, id), { force: true });
    ownedIds.delete(id);
  }

  function get(id: string): Upload {
    const upload = pendingUploads.get(id);
    if (!upload) throw new AppError(EXPIRED, { status: 404 });
    return Object.assign(upload, { usedAt: Date.now() });
  }

  return {
    get,
    remove,
    async receive(req: Request, name: string): Promise<Upload> {
      checkFileSize(Number(req.headers['content-length']));
      const id = randomUUID();
      const path = join(directory, id);
      ownedIds.add(id);
      try {
        await mkdir(directory, { recursive: true });
        await pipeline(limitBytes(req), createWriteStream(path, { mode: 0o600 }));
        const head = await readHeadRows(path, name);
        pendingUploads.set(id, { id, path, name, head, usedAt: Date.now() });
      } catch (error) {
        await remove(id);
        throw error;
      }
      return get(id);
    },
    /** Transfers the upload to an import, which must call `remove` when it ends. */
    take(id: string): Upload {
      const upload = get(id);
      pendingUploads.delete(id);
      return upload;
    },
    /** Removes uploads unused for `ttlMs`, and files left by an earlier server process. */
    async removeExpired(ttlMs = UPLOAD_TTL_MS): Promise<void> {
      for (const id of await readdir(directory).catch(() => [])) {
        const usedAt = pendingUploads.get(id)?.usedAt ?? Number.POSITIVE_INFINITY;
        if (!ownedIds.has(id) || usedAt <= Date.now() - ttlMs) await remove(id);
      }
    },
  };
}

async function readHeadRows(path: string, name: string): Promise<RecordRow[]> {
  const chunks: RecordRow[][] = [];
  for await (const rows of readRecords(path, { name })) {
    chunks.push(rows);
    if (chunks.length === HEAD_CHUNKS || chunks.flat().length >= HEAD_ROWS) break;
  }
  if (!chunks.length) throw new AppError(NO_ROWS_MESSAGE);
  return chunks.flat().slice(0, HEAD_ROWS);
}
