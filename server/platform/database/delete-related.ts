import { type Sql, sql, toRawSql } from './sql.ts';
import type { Transaction } from './transaction.ts';

/** Deletes from every table that has `column`, so that a new table needs no code here. */
export async function deleteRelatedRows(
  tx: Transaction,
  column: 'post_id' | 'topic_id' | 'source_id' | 'user_id' | 'author',
  ids: Sql,
): Promise<void> {
  const tables = await tx.all<{ name: string }>(sql`
    SELECT table_name AS name FROM duckdb_columns()
    WHERE column_name = ${column} AND database_name = current_database()`);
  for (const { name } of tables) {
    await tx.run(sql`DELETE FROM ${toRawSql(name)} WHERE ${toRawSql(column)} IN (${ids})`);
  }
}
