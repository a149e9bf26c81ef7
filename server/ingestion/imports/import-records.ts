import type { z } from 'zod';
import { type LocalizedMessage, throwNotFound } from '../../../common/errors.ts';
import { type Sql, sql, toSqlJson } from '../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../platform/database/transaction.ts';
import type { FormatHints } from '../mapping/format-hints.ts';
import type { importCounts, importRecord } from './schema.ts';

export type ImportCounts = z.output<typeof importCounts>;
export type Import = z.input<typeof importRecord> & { hints: FormatHints };

/** Returns the new import's id. A live source has one permanent import, in the state `live`. */
export async function createImport(
  tx: Transaction,
  sourceId: number,
  name: string,
  state?: 'running',
): Promise<number> {
  const { id } = await tx.one<{ id: number }>(sql`
    INSERT INTO imports (source_id, name, state, created_at)
    SELECT id, ${name},
           coalesce(${state ?? null}, CASE WHEN kind IN ('file', 'sample') THEN 'done' END, 'live'),
           ${Date.now()}
    FROM sources WHERE id = ${sourceId}
    RETURNING id`);
  return id;
}

/** Returns the imports that match `condition`, newest first. */
export function listImports(db: Reader, condition: Sql = sql`true`): Promise<Import[]> {
  return db.all<Import>(sql`
    SELECT imports.id, source_id AS "sourceId", sources.name AS "sourceName", imports.name, state,
           failure, format, habits AS hints, imports.created_at AS "createdAt",
           new_rows + duplicate_rows + skipped_rows + rejected_rows AS read, new_rows AS new,
           duplicate_rows AS duplicate, skipped_rows AS skipped, rejected_rows AS rejected
    FROM imports JOIN sources ON sources.id = source_id
    WHERE ${condition} ORDER BY imports.id DESC`);
}

export async function getImport(db: Reader, id: number): Promise<Import> {
  const [record] = await listImports(db, sql`imports.id = ${id}`);
  return record ?? throwNotFound({ en: 'import', zh: '导入记录' });
}

/** Marks the running imports that match `condition` as done or, with `failure`, as failed. */
export async function endImports(
  db: Pick<Transaction, 'run'>,
  condition: Sql,
  failure?: LocalizedMessage,
): Promise<void> {
  await db.run(sql`
    UPDATE imports
    SET state = ${failure ? 'failed' : 'done'}, failure = ${failure ? toSqlJson(failure) : null}
    WHERE state = 'running' AND ${condition}`);
}
