import { isDeepStrictEqual } from 'node:util';
import { listTopics } from '../../corpus/topics/get-topics.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import type { App } from '../../platform/app.ts';
import { isIn, sql, toSqlJson } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import { enqueueNotification } from './channels/outbox.ts';
import { listSubscribedChannels } from './channels/stored-channels.ts';
import { describeFinding, HEADLINES } from './describe-finding.ts';
import { applyEvaluationResult, type Episode } from './rules/episodes.ts';
import { createTopicObserver, type Observation } from './rules/observe.ts';
import type { Rule } from './rules/schema.ts';
import { closeAlerts, listRules } from './rules/stored-rules.ts';
import { getWindowMs } from './rules/windows.ts';

/** An episode has no `id` until it is inserted. */
type StoredEpisode = Episode & { id?: number; sourceId?: number | null };

async function raiseAlert(tx: Transaction, topic: Topic, rule: Rule, episode: StoredEpisode) {
  const { finding, startedAt, seenAt, endedAt, sourceId = null } = episode;
  const { id } = await tx.one<{ id: number }>(sql`
    INSERT INTO alerts (topic_id, rule_id, source_id, finding, started_at, seen_at, ended_at)
    VALUES (${topic.id}, ${rule.id}, ${sourceId}, ${toSqlJson(finding)}, ${startedAt}, ${seenAt},
            ${endedAt})
    RETURNING id`);
  const channels = await listSubscribedChannels(tx, topic.id);
  const headline = HEADLINES[finding.kind];
  await enqueueNotification(tx, {
    channelIds: channels.map((channel) => channel.id),
    title: { en: `${topic.name}: ${headline.en}`, zh: `${topic.name}：${headline.zh}` },
    text: describeFinding(finding),
    path: `/alerts?topic=${topic.id}`,
    data: {
      type: 'alert',
      alert: { id, startedAt: new Date(startedAt).toISOString(), ...finding },
      topic: { id: topic.id, name: topic.name },
    },
  });
}

async function saveObservation(
  tx: Transaction,
  topic: Topic,
  rule: Rule,
  { status, every, evaluations, checkedUntil }: Observation,
  now: number,
) {
  // The rule may have been updated or deleted while its windows were read.
  if (!isDeepStrictEqual(await listRules(tx, sql`id = ${rule.id}`), [rule])) return;
  const openEpisodes = await tx.all<Required<StoredEpisode>>(sql`
    SELECT id, source_id AS sourceId, finding, started_at AS startedAt, seen_at AS seenAt,
           ended_at AS endedAt
    FROM alerts WHERE rule_id = ${rule.id} AND ended_at IS NULL`);
  const bySource = Map.groupBy(evaluations, ({ sourceId }) => sourceId);
  const orphanIds = openEpisodes.flatMap(({ id, sourceId }) => (bySource.has(sourceId) ? [] : id));
  await closeAlerts(tx, isIn(sql`id`, orphanIds), now);

  const windowMs = every ? getWindowMs(every) : 0;
  for (const [sourceId, results] of bySource) {
    const episodes: StoredEpisode[] = openEpisodes.filter((open) => open.sourceId === sourceId);
    for (const { result, end } of results) applyEvaluationResult(episodes, result, end, windowMs);
    for (const episode of episodes) {
      const { id, seenAt, endedAt } = episode;
      if (id === undefined) await raiseAlert(tx, topic, rule, { ...episode, sourceId });
      else
        await tx.run(sql`
          UPDATE alerts SET seen_at = ${seenAt}, ended_at = ${endedAt} WHERE id = ${id}`);
    }
  }
  await tx.run(sql`
    UPDATE alert_rules SET status = ${status}, every = ${every},
      checked_until = ${checkedUntil ?? rule.checkedUntil} WHERE id = ${rule.id}`);
}

async function checkTopic(app: App, topic: Topic, now: number): Promise<void> {
  const rules = await listRules(app.store, sql`topic_id = ${topic.id} AND enabled`);
  if (!rules.length) return;
  const observe = await createTopicObserver(app, topic, now);
  for (const rule of rules) {
    const observation = await observe(rule);
    await app.store.write((tx) => saveObservation(tx, topic, rule, observation, now));
  }
}

/** Evaluates all active topics' rules, opens and closes alerts, and enqueues notifications. */
export async function checkAlerts(app: App, now = Date.now()): Promise<void> {
  const isInactive = sql`topic_id IN (SELECT id FROM topics WHERE state <> 'active')`;
  await closeAlerts(app.store, isInactive, now);
  for (const topic of await listTopics(app.store, sql`state = 'active'`)) {
    await checkTopic(app, topic, now).catch((error) =>
      app.log.error({ err: error, topic: topic.id }, 'alert check failed'),
    );
  }
}
