import { z } from 'zod';
import { AppError } from '../../common/errors.ts';
import type { User } from '../../common/roles.ts';
import {
  invalidateTopicScores,
  markOutdatedTopics,
  retryFailedPosts,
} from '../corpus/operations/scores.ts';
import { applyTopicChange, changeTopics } from '../corpus/operations/topics.ts';
import { getTopic } from '../corpus/topics/get-topics.ts';
import type { App, Feature } from '../platform/app.ts';
import { writeAuditEntry } from '../platform/audit.ts';
import { sql } from '../platform/database/sql.ts';
import { defineRoute } from '../platform/http/route.ts';
import { idParams } from '../platform/http/schemas.ts';
import { countByStatus, countOutdatedScores, createRateMeter, topicProgress } from './progress.ts';
import { scorePending } from './scheduler.ts';

const action = z.enum(['pause', 'resume', 'retry', 'rescore']);
type Action = z.output<typeof action>;
const failure = z.object({ topicId: z.number(), reason: z.string(), posts: z.number() });
const worker = z.object({
  name: z.string(),
  slots: z.number(),
  model: z.string(),
  refused: z.boolean(),
});

const ARCHIVED = { en: 'This topic is archived.', zh: '该话题已归档。' };

function applyScoringAction(app: App, user: User, id: number, actionName: Action) {
  return changeTopics(app, async (tx) => {
    const topic = await getTopic(tx, id);
    if (topic.state === 'archived') throw new AppError(ARCHIVED, { status: 409 });
    if (actionName === 'rescore') {
      await invalidateTopicScores(tx, id, app.model.id);
    } else if (actionName === 'retry') {
      await retryFailedPosts(tx, id);
    } else {
      const state = actionName === 'pause' ? 'paused' : 'active';
      await applyTopicChange(tx, topic, { state }, app.model.id);
    }
    await writeAuditEntry(tx, user, `scoring.${actionName}`, { topic: topic.name });
  });
}

export function createScoringFeature(app: App) {
  const meter = createRateMeter();
  const routes = {
    'GET /api/scoring': defineRoute({
      role: 'analyst',
      summary: "Each topic's backlog, rate and time left",
      response: z.object({ hasWorkers: z.boolean(), topics: z.array(topicProgress) }),
      async handle() {
        const outdatedCounts = await countOutdatedScores(app.store, app.model.id);
        return {
          hasWorkers: app.jobs.listWorkers().some(({ refused }) => !refused),
          topics: (await countByStatus(app.store)).map((counts) =>
            meter.addRate({ ...counts, rescoring: outdatedCounts.get(counts.topicId) ?? 0 }),
          ),
        };
      },
    }),
    'GET /api/workers': defineRoute({
      role: 'operator',
      summary: 'The transport, the model and the workers',
      response: z.object({
        transport: z.enum(['local', 'rabbitmq']),
        model: z.string(),
        workers: z.array(worker),
      }),
      handle: () => ({
        transport: app.jobs.name,
        model: app.model.id,
        workers: app.jobs.listWorkers(),
      }),
    }),
    'GET /api/scoring/failures': defineRoute({
      role: 'operator',
      summary: 'Posts that could not be scored, by topic and reason',
      response: z.array(failure),
      handle: () =>
        app.store.all<z.input<typeof failure>>(sql`
          SELECT topic_id AS topicId, failure AS reason, count(*) AS posts FROM topic_posts
          WHERE status = 'failed' GROUP BY ALL ORDER BY posts DESC LIMIT 100`),
    }),
    'POST /api/topics/:id/scoring': defineRoute({
      role: 'operator',
      summary: "Pause or resume a topic's scoring, retry its failed posts, or rescore it",
      params: idParams,
      body: z.object({ action }),
      handle: ({ user, params, body }) => applyScoringAction(app, user, params.id, body.action),
    }),
  };
  async function background(shutdownSignal: AbortSignal): Promise<void> {
    await markOutdatedTopics(app.store, app.model.id);
    await scorePending(app, shutdownSignal, meter.record);
  }
  return { routes, background } satisfies Feature;
}
