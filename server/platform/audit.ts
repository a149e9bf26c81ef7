import { sql, toSqlJson, type Value } from './database/sql.ts';
import type { Transaction } from './database/transaction.ts';

/** `action` has the form `noun.verb`. `detail` must contain no secret and no post text. */
export async function writeAuditEntry(
  db: Pick<Transaction, 'run'>,
  actor: { name: string },
  action: `${string}.${string}`,
  detail: Record<string, Value | undefined> = {},
): Promise<void> {
  await db.run(sql`
    INSERT INTO audit (happened_at, actor, action, detail)
    VALUES (${Date.now()}, ${actor.name}, ${action}, ${toSqlJson(detail)})`);
}
