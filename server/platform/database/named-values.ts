import { sql, toSqlJson } from './sql.ts';
import type { Reader, Transaction } from './transaction.ts';

/** Single named values, such as the pseudonym key or the retention period. */
export async function readNamedValue<Value>(db: Reader, name: string): Promise<Value | undefined> {
  const row = await db.first<{ value: Value }>(
    sql`SELECT value FROM named_values WHERE name = ${name}`,
  );
  return row?.value;
}

export async function writeNamedValue(
  db: Pick<Transaction, 'run'>,
  name: string,
  value: unknown,
): Promise<void> {
  await db.run(sql`INSERT OR REPLACE INTO named_values VALUES (${name}, ${toSqlJson(value)})`);
}
