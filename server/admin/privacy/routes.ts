import { z } from 'zod';
import { HOUR_MS } from '../../../common/time.ts';
import type { App, Feature } from '../../platform/app.ts';
import { sql } from '../../platform/database/sql.ts';
import { defineRoute } from '../../platform/http/route.ts';
import { runPeriodically } from '../../platform/periodic.ts';
import { authorSelector, eraseAuthor, findAuthor, resolvePseudonym } from './erase-author.ts';
import {
  applyRetention,
  countExpiredPosts,
  getRetentionDays,
  setRetentionDays,
} from './retention.ts';

const days = z.int().min(1).max(36_500);
const authorSummary = z.object({
  author: z.string(),
  posts: z.number(),
  rejectedRows: z.number(),
  erased: z.boolean(),
});

export function createPrivacyFeature(app: App) {
  const { store, pseudonymKey, log } = app;
  const routes = {
    'GET /api/retention': defineRoute({
      role: 'admin',
      summary: 'The retention period in days after posting; null is indefinite',
      response: z.object({ days: days.nullable() }),
      handle: async () => ({ days: await getRetentionDays(store) }),
    }),
    'POST /api/retention/preview': defineRoute({
      role: 'admin',
      summary: 'How many posts a retention period would delete now',
      body: z.object({ days }),
      response: z.object({ expired: z.number(), posts: z.number() }),
      handle: ({ body }) => countExpiredPosts(store, body.days),
    }),
    'PUT /api/retention': defineRoute({
      role: 'admin',
      summary: 'Set the retention period. Older posts are deleted now, and then every hour.',
      body: z.object({ days: days.nullable() }),
      response: z.object({ deleted: z.number() }),
      handle: async ({ user, body }) => ({ deleted: await setRetentionDays(app, user, body.days) }),
    }),
    'GET /api/erasures': defineRoute({
      role: 'admin',
      summary: 'The number of erased authors, and the platforms of the stored posts',
      response: z.object({ authors: z.number(), platforms: z.array(z.string()) }),
      handle: () =>
        store.one<{ authors: number; platforms: string[] }>(sql`
          SELECT (SELECT count(*) FROM erased_authors) AS authors,
            array(SELECT DISTINCT platform FROM posts ORDER BY 1) AS platforms`),
    }),
    // POST keeps the author's platform id out of proxy logs.
    'POST /api/erasures/preview': defineRoute({
      role: 'admin',
      summary: 'What erasing an author would delete',
      body: authorSelector,
      response: authorSummary,
      handle: ({ body }) => findAuthor(store, resolvePseudonym(pseudonymKey, body)),
    }),
    'POST /api/erasures': defineRoute({
      role: 'admin',
      summary:
        'Erase an author, named by pseudonym or by platform and id, and block their re-import',
      body: authorSelector,
      response: authorSummary,
      handle: ({ user, body }) => eraseAuthor(app, user, resolvePseudonym(pseudonymKey, body)),
    }),
  };
  const background = (shutdownSignal: AbortSignal) =>
    runPeriodically({ intervalMs: HOUR_MS, shutdownSignal, log }, () => applyRetention(app));
  return { routes, background } satisfies Feature;
}
