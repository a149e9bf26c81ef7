import { throwNotFound } from '../../../common/errors.ts';
import { sql, toSqlJson } from '../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../platform/database/transaction.ts';
import type { Mapping } from './mapping.ts';

/** How a source's records are read. */
export interface SourceSettings {
  timeZone?: string | null;
  mapping?: Mapping | null;
  keepNames?: boolean;
}

export interface Source extends Required<SourceSettings> {
  id: number;
  name: string;
  kind: string;
}

/** Returns the new source's id. */
export async function createSource(
  tx: Transaction,
  source: SourceSettings & { name: string; kind: string },
): Promise<number> {
  const { id } = await tx.one<{ id: number }>(sql`
    INSERT INTO sources (name, kind, time_zone, mapping, keep_names, created_at)
    VALUES (${source.name}, ${source.kind}, ${source.timeZone ?? null},
            ${source.mapping ? toSqlJson(source.mapping) : null}, ${source.keepNames ?? false},
            ${Date.now()})
    RETURNING id`);
  return id;
}

export async function getSource(db: Reader, id: number): Promise<Source> {
  const source = await db.first<Source>(sql`
    SELECT id, name, kind, time_zone AS "timeZone", mapping, keep_names AS "keepNames"
    FROM sources WHERE id = ${id}`);
  return source ?? throwNotFound({ en: 'source', zh: '数据源' });
}

/** Applies the defined fields of `changes`. Stored posts are not parsed again. */
export async function updateSource(
  tx: Transaction,
  id: number,
  changes: SourceSettings & { name?: string },
): Promise<void> {
  const source = await getSource(tx, id);
  const { name = source.name, timeZone = source.timeZone } = changes;
  const { mapping = source.mapping, keepNames = source.keepNames } = changes;
  await tx.run(sql`
    UPDATE sources SET name = ${name}, time_zone = ${timeZone}, keep_names = ${keepNames},
                       mapping = ${mapping && toSqlJson(mapping)}
    WHERE id = ${id}`);
  if (source.keepNames && !keepNames) {
    await tx.run(sql`UPDATE posts SET author_name = NULL, url = NULL WHERE source_id = ${id}`);
  }
}

/** Records the time zone that the source's posts indicate, unless it has one. */
export async function setDefaultTimeZone(tx: Transaction, id: number, zone: string): Promise<void> {
  await tx.run(sql`UPDATE sources SET time_zone = ${zone} WHERE id = ${id} AND time_zone IS NULL`);
}
