import { isDeepStrictEqual } from 'node:util';
import { AppError, throwNotFound } from '../../../../common/errors.ts';
import type { User } from '../../../../common/roles.ts';
import { getTopic } from '../../../corpus/topics/get-topics.ts';
import { writeAuditEntry } from '../../../platform/audit.ts';
import { type Sql, sql, toSqlJson } from '../../../platform/database/sql.ts';
import type { Reader, Transaction } from '../../../platform/database/transaction.ts';
import { type Condition, condition as conditionSchema, type Rule } from './schema.ts';

type RuleChange = Partial<Pick<Rule, 'condition' | 'enabled'>>;

const MAX_RULES_PER_TOPIC = 20;

export function listRules(db: Reader, where: Sql): Promise<Rule[]> {
  return db.all(sql`
    SELECT id, topic_id AS topicId, condition, enabled, status, every,
           checked_until AS checkedUntil
    FROM alert_rules WHERE ${where} ORDER BY id`);
}

async function getRule(db: Reader, id: number): Promise<Rule> {
  const [rule] = await listRules(db, sql`id = ${id}`);
  return rule ?? throwNotFound({ en: 'rule', zh: '规则' });
}

function insertRule(tx: Transaction, topicId: number, condition: Condition) {
  return tx.one<{ id: number }>(sql`
    INSERT INTO alert_rules (topic_id, condition) VALUES (${topicId}, ${toSqlJson(condition)})
    RETURNING id`);
}

export async function addDefaultRules(tx: Transaction, topicId: number): Promise<void> {
  for (const kind of ['shift', 'volume']) {
    await insertRule(tx, topicId, conditionSchema.parse({ kind }));
  }
}

async function auditRule(tx: Transaction, actor: User, verb: string, id: number): Promise<Rule> {
  const rule = await getRule(tx, id);
  const { name } = await getTopic(tx, rule.topicId);
  const detail = { topic: name, ...rule.condition, enabled: rule.enabled };
  await writeAuditEntry(tx, actor, `alert-rule.${verb}`, detail);
  return rule;
}

export function closeAlerts(db: Pick<Transaction, 'run'>, where: Sql, endedAt: number) {
  return db.run(sql`UPDATE alerts SET ended_at = ${endedAt} WHERE ended_at IS NULL AND ${where}`);
}

export async function createRule(tx: Transaction, actor: User, topicId: number, input: Condition) {
  if ((await listRules(tx, sql`topic_id = ${topicId}`)).length >= MAX_RULES_PER_TOPIC) {
    throw new AppError({
      en: `A topic can have ${MAX_RULES_PER_TOPIC} rules. Delete one first.`,
      zh: `每个话题最多 ${MAX_RULES_PER_TOPIC} 条规则，请先删除一条。`,
    });
  }
  const { id } = await insertRule(tx, topicId, input);
  return auditRule(tx, actor, 'create', id);
}

/** Resets the rule's state and closes its open alert, which belongs to the previous condition. */
export async function updateRule(tx: Transaction, actor: User, id: number, change: RuleChange) {
  const before = await getRule(tx, id);
  const after = { ...before, ...change };
  if (isDeepStrictEqual(before, after)) return before;
  await tx.run(sql`
    UPDATE alert_rules SET condition = ${toSqlJson(after.condition)}, enabled = ${after.enabled},
                           status = NULL, every = NULL, checked_until = NULL
    WHERE id = ${id}`);
  await closeAlerts(tx, sql`rule_id = ${id}`, Date.now());
  return auditRule(tx, actor, 'change', id);
}

/** The rule's past alerts are retained. */
export async function deleteRule(tx: Transaction, actor: User, id: number): Promise<void> {
  await auditRule(tx, actor, 'delete', id);
  await tx.run(sql`DELETE FROM alert_rules WHERE id = ${id}`);
  await closeAlerts(tx, sql`rule_id = ${id}`, Date.now());
}
