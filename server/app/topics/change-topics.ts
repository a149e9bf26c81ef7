import {
  applyTopicChange,
  changeTopics,
  deleteTopicRows,
  insertTopic,
} from '../../corpus/operations/topics.ts';
import { getTopic } from '../../corpus/topics/get-topics.ts';
import type { Topic, TopicChange, TopicInput } from '../../corpus/topics/schema.ts';
import { addDefaultRules } from '../../delivery/alerts/rules/stored-rules.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';

type Actor = { name: string };

export function createTopic(app: App, actor: Actor, input: TopicInput): Promise<Topic> {
  return changeTopics(app, async (tx) => {
    const topic = await insertTopic(tx, input, app.model.id);
    await addDefaultRules(tx, topic.id);
    await writeAuditEntry(tx, actor, 'topic.create', { topic: topic.name, target: topic.target });
    return topic;
  });
}

export function updateTopic(app: App, actor: Actor, id: number, change: TopicChange) {
  return changeTopics(app, async (tx) => {
    const { hasNewRule } = await applyTopicChange(tx, await getTopic(tx, id), change, app.model.id);
    const topic = await getTopic(tx, id);
    const { name, target, state } = topic;
    await writeAuditEntry(tx, actor, 'topic.change', {
      topic: name,
      target,
      state,
      newRule: hasNewRule,
    });
    return topic;
  });
}

export function deleteTopic(app: App, actor: Actor, id: number): Promise<void> {
  return changeTopics(app, async (tx) => {
    const { name } = await getTopic(tx, id);
    await deleteTopicRows(tx, id);
    await writeAuditEntry(tx, actor, 'topic.delete', { topic: name });
  });
}
