import { openAsBlob } from 'node:fs';
import { basename } from 'node:path';
import { blob } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import type { Client } from '../app/api-types.ts';
import { getFileSize } from '../ingestion/files/read-records.ts';
import type { ImportRecord } from '../ingestion/imports/schema.ts';
import { withApi } from './api-client.ts';
import { formatImportCounts, parseReadOptions, type ReadOptions } from './read-options.ts';

const POLL_INTERVAL_MS = 200;
const MAX_PRINTED_REJECTIONS = 10;

export async function importThroughApi(
  file: string,
  options: ReadOptions & { source?: string },
): Promise<void> {
  const readOptions = parseReadOptions(options);
  if (file !== '-') await getFileSize(file);
  const upload = file === '-' ? await blob(process.stdin) : await openAsBlob(file);
  const name = file === '-' ? 'stdin' : basename(file);
  const sourceName = options.source ?? name.slice(0, 100);
  await withApi(async (api) => {
    const sources = await api('GET /api/sources');
    const source = sources.find(({ name, kind }) => name === sourceName && kind === 'file');
    const { id } = await api('POST /api/uploads', { query: { name }, upload: upload as Blob });
    const body = { ...readOptions, uploadId: id, sourceId: source?.id, sourceName };
    const started = await api('POST /api/imports', { body }).catch(async (error) => {
      await api('DELETE /api/uploads/:id', { params: { id } }).catch(() => {});
      throw error;
    });
    await printImportResult(api, await waitForImport(api, started));
  });
}

async function waitForImport(api: Client, started: ImportRecord): Promise<ImportRecord> {
  let current = started;
  // `progress` stays defined until the upload is deleted.
  while (current.state === 'running' || current.progress !== undefined) {
    const line = `${Math.floor(100 * (current.progress ?? 0))}%  ${formatImportCounts(current)}`;
    if (process.stderr.isTTY) process.stderr.write(`\r${line}`);
    await setTimeout(POLL_INTERVAL_MS);
    current = await api('GET /api/imports/:id', { params: { id: current.id } });
  }
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  return current;
}

async function printImportResult(api: Client, result: ImportRecord): Promise<void> {
  const { id: importId, sourceId, read, duplicate, skipped, rejected, failure } = result;
  if (rejected) await printRejections(api, importId);
  console.error(formatImportCounts(result));
  const counts = { read, new: result.new, duplicate, skipped, rejected };
  console.log(JSON.stringify({ sourceId, importId, ...counts }));
  if (failure) throw new Error(failure.en);
  if (rejected === read) throw new Error('No row could be read.');
}

async function printRejections(api: Client, id: number): Promise<void> {
  const query = { format: 'jsonl', language: 'en' } as const;
  const { body } = await api('GET /api/imports/:id/rejected', { params: { id }, query });
  let text = '';
  for await (const part of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += part;
    if (text.split('\n').length > MAX_PRINTED_REJECTIONS) break;
  }
  for (const json of text.split('\n').slice(0, -1).slice(0, MAX_PRINTED_REJECTIONS)) {
    const { line, reason } = JSON.parse(json);
    console.error(`Line ${line}: ${reason}`);
  }
  console.error('All rejected rows can be downloaded from the import page.');
}
