import { z } from 'zod';
import { getTopStance, STANCES } from '../../../common/stances.ts';
import { selectMemberIds } from '../../corpus/operations/membership.ts';
import { createIdSet } from '../../corpus/posts/id-set.ts';
import { getSyntheticTopicIds, listTopics } from '../../corpus/topics/get-topics.ts';
import type { Rule } from '../../corpus/topics/schema.ts';
import * as schema from '../../corpus/topics/schema.ts';
import type { App } from '../../platform/app.ts';
import { sql } from '../../platform/database/sql.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { idParams, perStance } from '../../platform/http/schemas.ts';
import { loadScoringInputs } from '../../scoring/inputs.ts';
import { createTopic, deleteTopic, updateTopic } from './change-topics.ts';

const SAMPLE_COUNT = 8;
const SCORING_TIMEOUT_MS = 8000;

const preview = z.object({
  matching: z.number(),
  stored: z.number(),
  /** Without a target, or when no worker responds in time, a sample has no stance. */
  samples: z.array(
    z.object({
      text: z.string(),
      stance: z.enum(STANCES).optional(),
      probabilities: perStance.optional(),
    }),
  ),
});

/** Counts the posts that match `rule`, and scores a sample of them toward `target`. */
async function previewTopic(
  { store, jobs }: App,
  { rule, target }: { rule: Rule; target?: string },
): Promise<z.input<typeof preview>> {
  const { ids, ...counts } = await store.one<{
    matching: number;
    stored: number;
    ids: number[] | null;
  }>(sql`
    SELECT count(*) AS matching, (SELECT count(*) FROM posts) AS stored,
           min_by(id, hash(id), ${3 * SAMPLE_COUNT}) AS ids
    FROM (${selectMemberIds(rule)})`);
  const isSampled = createIdSet(ids ?? [])(sql`id`);
  const rows = sql`
    SELECT id AS post_id, posted_at, text FROM posts
    WHERE ${isSampled} AND words IS DISTINCT FROM '' ORDER BY hash(id) LIMIT ${SAMPLE_COUNT}`;
  const posts = await store.all<{ post_id: number; text: string }>(rows);
  const inputs = await loadScoringInputs(store, rows);
  const pairs = target ? inputs.map(({ text, context }) => ({ target, text, context })) : [];
  const output = pairs.length
    ? await jobs
        .run('stance', { pairs }, AbortSignal.timeout(SCORING_TIMEOUT_MS))
        .catch(() => undefined)
    : undefined;
  const samples = inputs.map(({ postId }, index) => {
    const text = posts.find((post) => post.post_id === postId)?.text ?? '';
    const prediction = output?.predictions[index];
    if (prediction?.status !== 'scored') return { text };
    const { probabilities } = prediction;
    return { text, stance: getTopStance(probabilities), probabilities };
  });
  return { ...counts, samples };
}

export const createTopicRoutes = (app: App) => ({
  'GET /api/topics': defineRoute({
    role: 'analyst',
    summary: 'List topics',
    response: z.array(schema.listedTopic),
    async handle() {
      const synthetic = await getSyntheticTopicIds(app.store);
      return (await listTopics(app.store)).map((topic) => ({
        ...topic,
        outdated: topic.model !== app.model.id,
        synthetic: synthetic.has(topic.id),
      }));
    },
  }),
  'POST /api/topics': defineRoute({
    role: 'admin',
    summary: 'Create a topic and fill it from the stored posts',
    body: schema.topicInput,
    response: schema.topic,
    handle: ({ user, body }) => createTopic(app, user, body),
  }),
  'POST /api/topics/preview': defineRoute({
    role: 'admin',
    summary: 'How many posts a rule matches, and the stance of some toward a target',
    body: z.object({ rule: schema.rule, target: schema.target.optional() }),
    response: preview,
    handle: ({ body }) => previewTopic(app, body),
  }),
  'PATCH /api/topics/:id': defineRoute({
    role: 'admin',
    summary: 'Change, pause or archive a topic. A new target rescores it.',
    params: idParams,
    body: schema.topicChange,
    response: schema.topic,
    handle: ({ user, params, body }) => updateTopic(app, user, params.id, body),
  }),
  'DELETE /api/topics/:id': defineRoute({
    role: 'admin',
    summary: 'Delete a topic and its scores. The posts stay.',
    params: idParams,
    handle: ({ user, params }) => deleteTopic(app, user, params.id),
  }),
});
