import { hash } from 'node:crypto';
import { AppError } from '../../../common/errors.ts';
import { hasRole, type User } from '../../../common/roles.ts';
import type { Mapping } from '../../corpus/sources/mapping.ts';
import { getSource } from '../../corpus/sources/sources.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { sql, toSqlJson } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import type { RecordRow } from '../files/record-row.ts';
import { normalizeHeading } from '../formats/format.ts';
import { getPostOptions } from '../mapping/map-record.ts';
import { previewRecords } from '../mapping/preview.ts';
import { requireColumns } from '../mapping/read-posts.ts';
import { beginImport, type ImportRunner } from './import-file.ts';
import type { ImportInput, ReadSettings } from './schema.ts';
import type { Upload, UploadStore } from './uploads.ts';

const WRONG_KIND = {
  en: 'This source does not accept files. Choose another, or a new one.',
  zh: '此数据源不接收文件，请选择其他数据源或新建一个。',
};
const ADMINS_ONLY = {
  en: 'Only an admin can choose whether names are kept.',
  zh: '只有管理员可以选择是否保留名称。',
};

/** Returns the source with the settings for `upload`: those in `input`, or else the saved ones. */
async function resolveSource(db: Reader, upload: Upload, input: ReadSettings) {
  const source = input.sourceId ? await getSource(db, input.sourceId) : undefined;
  if (source && source.kind !== 'file') throw new AppError(WRONG_KIND, { field: 'sourceId' });
  const saved = await db.first<{ mapping: Mapping }>(sql`
    SELECT mapping FROM mappings WHERE headings = ${hashHeadings(upload.head)}`);
  const mapping = input.mapping ?? saved?.mapping ?? source?.mapping ?? undefined;
  return { ...source, timeZone: input.timeZone ?? source?.timeZone, mapping };
}

export async function previewUpload(app: App, upload: Upload, input: ReadSettings) {
  const source = await resolveSource(app.store, upload, input);
  const preview = await previewRecords(upload.head, getPostOptions(source, app.pseudonymKey));
  return { ...preview, chosen: source.mapping ?? null };
}

/** Starts the import and returns its id. */
export async function importUpload(
  { app, uploads, imports }: { app: App; uploads: UploadStore; imports: ImportRunner },
  user: User,
  input: ImportInput,
): Promise<number> {
  const { uploadId, keepNames } = input;
  const source = await resolveSource(app.store, uploads.get(uploadId), input);
  const changesKeepNames = keepNames !== undefined && keepNames !== (source.keepNames ?? false);
  if (changesKeepNames && !hasRole(user, 'admin')) {
    throw new AppError(ADMINS_ONLY, { status: 403, field: 'keepNames' });
  }
  requireColumns(uploads.get(uploadId).head, source.mapping);

  const { path, name, head } = uploads.take(uploadId);
  try {
    const origin = await app.store.write(async (tx) => {
      const options = { ...input, name, mapping: source.mapping };
      const { sourceId, importId } = await beginImport(tx, options);
      if (input.mapping) {
        await tx.run(sql`
          INSERT OR REPLACE INTO mappings VALUES (${hashHeadings(head)}, ${toSqlJson(input.mapping)})`);
      }
      await writeAuditEntry(tx, user, 'import.create', { importId, sourceId, name });
      if (changesKeepNames) {
        await writeAuditEntry(tx, user, 'source.keepNames', { sourceId, keepNames });
      }
      return { sourceId, importId };
    });
    imports.start(path, origin, () => uploads.remove(uploadId));
    return origin.importId;
  } catch (error) {
    await uploads.remove(uploadId);
    throw error;
  }
}

/** The key of a saved mapping. It is a hash, because a data row may be misread as the headings. */
function hashHeadings(rows: RecordRow[]): string {
  const record = rows.find((row) => 'record' in row)?.record ?? {};
  return hash('sha256', Object.keys(record).map(normalizeHeading).sort().join('\n'));
}
