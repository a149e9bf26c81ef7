/** Every read request of the dashboard, with random filters. */

import { hash } from 'node:crypto';
import { STANCES } from '../../../common/stances.ts';
import { DAY_MS } from '../../../common/time.ts';
import type { Client } from '../../../server/app/api-types.ts';
import { SEEDED_DAYS, SEEDED_SOURCES } from '../seed.ts';

/** Rare and common, in both languages. */
const SEARCHES = ['bus', 'the charge', 'air quality', '焦虑', '工作', '降薪'];

export type Request = () => Promise<unknown>;

export function createRequests(api: Client, random: () => number): Record<string, Request> {
  const pick = <const Item>(items: readonly Item[]) =>
    items[Math.floor(random() * items.length)] as Item;
  const pickOptional = <Value>(chance: number, value: Value) =>
    random() < chance ? value : undefined;
  const formatDaysAgo = (days: number) =>
    new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);
  /** Mostly the topic that holds every post. */
  const pickTopic = () => (random() < 0.8 ? 1 : pick([2, 3]));

  /** A third each: all time, the last month, and up to two weeks anywhere. */
  function pickDates(): { from?: string; to?: string } {
    const start = 14 + random() * (SEEDED_DAYS - 14);
    return pick([
      {},
      { from: formatDaysAgo(30) },
      { from: formatDaysAgo(start), to: formatDaysAgo(start - 14 * random()) },
    ]);
  }
  const pickFilter = () => ({
    ...pickDates(),
    sources: pickOptional(0.25, [pick(SEEDED_SOURCES), pick(SEEDED_SOURCES)]),
    text: pickOptional(0.15, pick(SEARCHES)),
    reposts: pickOptional(0.15, false),
  });
  const pickWeightedFilter = () => ({
    ...pickFilter(),
    countBy: pickOptional(0.3, pick(['authors', 'engagement'])),
    distinct: pickOptional(0.15, true),
  });
  const pickTrendQuery = () => ({
    ...pickWeightedFilter(),
    every: pickOptional(0.5, pick(['6h', '1d', '1w'])),
  });
  const pickHotQuery = () => ({
    ...pickFilter(),
    topic: pickOptional(0.5, pickTopic()),
    collectedFrom: pickOptional(0.2, formatDaysAgo(45)),
    stance: pickOptional(0.2, pick(STANCES)),
    limit: pick([20, 20, 50, 100]),
  });
  const pickPostsQuery = () => ({
    ...pickFilter(),
    text: pickOptional(0.4, pick(SEARCHES)),
    stance: pickOptional(0.4, pick(STANCES)),
    minConfidence: pickOptional(0.2, 0.8),
    order: pick(['newest', 'oldest', 'engagement', 'confident', 'unsure']),
    offset: pickOptional(0.3, 20 * Math.floor(10 * random())),
  });
  const createComparison = (by: 'topics' | 'periods' | 'sources') => () =>
    api('GET /api/compare', {
      query: { ...pickTrendQuery(), by, topics: by === 'topics' ? [1, 2, 3] : [pickTopic()] },
    });
  /** An author id as `seed.ts` generates it. Lower numbers have more posts. */
  const pickAuthor = () => hash('md5', String(Math.floor(random() ** 4 * 100))).slice(0, 12);
  const pickParams = () => ({ params: { id: pickTopic() } });
  const pickInput = <Query>(pickQuery: () => Query) => ({ ...pickParams(), query: pickQuery() });

  return {
    topics: () => api('GET /api/topics'),
    sources: () => api('GET /api/sources'),
    scoring: () => api('GET /api/scoring'),
    alerts: () => api('GET /api/alerts'),
    overview: () => api('GET /api/overview', { query: { period: pick(['1d', '7d', '30d']) } }),
    trend: () => api('GET /api/topics/:id/trend', pickInput(pickTrendQuery)),
    forecast: () => api('GET /api/topics/:id/forecast', pickInput(pickTrendQuery)),
    corrected: () => api('GET /api/topics/:id/corrected', pickInput(pickTrendQuery)),
    posts: () => api('GET /api/topics/:id/posts', pickInput(pickPostsQuery)),
    'compare topics': createComparison('topics'),
    'compare periods': createComparison('periods'),
    'compare sources': createComparison('sources'),
    'hot posts': () => api('GET /api/hot/posts', { query: pickHotQuery() }),
    'hot authors': () => api('GET /api/hot/authors', { query: pickHotQuery() }),
    profile: () => api('GET /api/authors/:author', { params: { author: pickAuthor() } }),
    moves: () => api('GET /api/topics/:id/moves', pickInput(pickTrendQuery)),
    change: () => api('GET /api/topics/:id/change', pickInput(pickWeightedFilter)),
    sides: () => api('GET /api/topics/:id/sides', pickInput(pickFilter)),
    rising: () => api('GET /api/topics/:id/rising', pickInput(pickFilter)),
    dynamics: () =>
      api('GET /api/topics/:id/dynamics', {
        ...pickParams(),
        query: { ...pickFilter(), epsilon: pick([0.1, 0.2, 0.3, 0.5]) },
      }),
    'dynamics strip': () => api('GET /api/topics/:id/dynamics/strip', pickInput(pickFilter)),
    audience: () => api('GET /api/topics/:id/audience', pickInput(pickDates)),
    'audience estimates': () => api('GET /api/topics/:id/audience/estimates', pickParams()),
    hindsight: () => api('GET /api/topics/:id/hindsight', pickParams()),
    review: () => api('GET /api/topics/:id/review', pickParams()),
    sample: () => api('GET /api/topics/:id/sample', pickParams()),
  };
}
