import type { z } from 'zod';
import { getTimeExtent } from '../../analytics/trends/time-extent.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import type { App } from '../../platform/app.ts';
import { type Sql, sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';
import { describeFinding } from './describe-finding.ts';
import { buildEpisodes } from './rules/episodes.ts';
import { evaluateWindows } from './rules/evaluate-windows.ts';
import type { Alert, episode } from './rules/schema.ts';
import { listRules } from './rules/stored-rules.ts';
import { getWindowMs, readWindows, selectWindowSize } from './rules/windows.ts';

/** Returns the alerts that match `condition`, newest first. */
export async function listAlerts(db: Reader, condition: Sql, limit = 10_000): Promise<Alert[]> {
  const rows = await db.all<Omit<Alert, 'text'>>(sql`
    SELECT id, topic_id AS topicId, rule_id AS ruleId, finding, started_at AS startedAt,
           ended_at AS endedAt
    FROM alerts WHERE ${condition} ORDER BY id DESC LIMIT ${limit}`);
  return rows.map((row) => ({ ...row, text: describeFinding(row.finding) }));
}

export async function getOpenAlertsByTopic(db: Reader): Promise<Map<number, Alert[]>> {
  return Map.groupBy(await listAlerts(db, sql`ended_at IS NULL`), ({ topicId }) => topicId);
}

const MAX_WINDOWS = 1500;

/**
 * Returns the alerts that a topic's rules would have raised on its history, newest first, excluding
 * those that were raised. Stores and sends nothing.
 */
export async function backtestAlertRules(app: App, topic: Topic) {
  const db = app.store;
  const topicId = topic.id;
  const episodes: z.input<typeof episode>[] = [];
  const now = Date.now();
  const extent = await getTimeExtent(db, sql`tp.topic_id = ${topicId} AND tp.posted_at <= ${now}`);
  if (!extent) return episodes;
  const raisedAlerts = await listAlerts(db, sql`topic_id = ${topicId}`);
  const end = extent.last + 1;

  for (const { id, condition } of await listRules(db, sql`topic_id = ${topicId} AND enabled`)) {
    if (condition.kind === 'forecast' || condition.kind === 'silence') continue;
    const { every } = condition;
    const windowMs = getWindowMs(every === 'auto' ? selectWindowSize(extent) : every);
    const count = Math.min(MAX_WINDOWS, Math.ceil((end - extent.trimmedStartTime) / windowMs));
    const windows = await readWindows(app, topic, { end, windowMs, count });
    const results = evaluateWindows(condition, windows, windowMs);
    const start = end - count * windowMs;
    for (const { finding, startedAt, endedAt } of buildEpisodes(results, start, windowMs)) {
      // A live check uses other window boundaries, so start times match only approximately.
      const wasRaised = raisedAlerts.some(
        (alert) =>
          alert.ruleId === id &&
          alert.startedAt <= startedAt + 3 * windowMs &&
          (alert.endedAt ?? now) >= startedAt,
      );
      if (wasRaised) continue;
      const text = describeFinding(finding);
      episodes.push({ topicId, ruleId: id, finding, text, startedAt, endedAt: endedAt ?? end });
    }
  }
  return episodes.sort((a, b) => b.startedAt - a.startedAt);
}
