import type { z } from 'zod';
import { AppError } from '../../../common/errors.ts';
import { getDynamics } from '../../analytics/dynamics/get-dynamics.ts';
import { dynamicsQuery } from '../../analytics/dynamics/schema.ts';
import { getChange, getSignificantChanges } from '../../analytics/explore/changes.ts';
import { getHotPosts } from '../../analytics/explore/hot-rankings.ts';
import { getRisingPhrases, getSides } from '../../analytics/phrases/compare-phrases.ts';
import { getCorrectedShares } from '../../analytics/review/corrected-shares.ts';
import {
  countStances,
  type StanceAggregate,
  toPeriodAggregate,
} from '../../analytics/trends/count-stances.ts';
import { getForecast } from '../../analytics/trends/get-forecast.ts';
import { trendQuery } from '../../analytics/trends/schema.ts';
import { getTimeExtent } from '../../analytics/trends/time-extent.ts';
import {
  buildTopicCondition,
  resolveSearchForAllDates,
  type STATUSES,
} from '../../corpus/posts/filter.ts';
import { getTopicSources } from '../../corpus/topics/get-topics.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import type { App } from '../../platform/app.ts';
import { sql } from '../../platform/database/sql.ts';

const HOT_POST_COUNT = 10;
const NO_POSTS = {
  en: 'No post matches these filters, so there is nothing to report.',
  zh: '没有符合筛选条件的帖子，无法生成报告。',
};

/** A report covers all stances and authors, so it rejects filters that select one. */
export const reportQuery = trendQuery
  .omit({ author: true, stance: true, status: true })
  .extend({ epsilon: dynamicsQuery.shape.epsilon });

type ScoringOutcome = (typeof STATUSES)[number] | 'analyst' | 'adapter';

/** Loads a report's data with the same queries as the dashboard. */
export async function getReport(app: App, topic: Topic, input: z.output<typeof reportQuery>) {
  const { store } = app;
  const query = await resolveSearchForAllDates(store, input);
  const condition = buildTopicCondition(topic, query);
  const extent = await getTimeExtent(store, condition);
  if (!extent) throw new AppError(NO_POSTS, { status: 409 });
  // Queries run sequentially, so that one report does not occupy every core.
  const [total] = await countStances(store, condition, [extent.first, extent.last + 1], query);
  const sources = await getTopicSources(store, topic.id);
  return {
    topic,
    query,
    extent,
    generatedAt: Date.now(),
    sources: sources.filter(({ sourceId }) => query.sources?.includes(sourceId) ?? true),
    total: toPeriodAggregate(total as StanceAggregate, [extent.first, extent.last + 1]),
    corrected: await getCorrectedShares(store, topic, query),
    change: await getChange(store, topic, query),
    trend: await getSignificantChanges(store, topic, query),
    forecast: await getForecast(app, topic, query),
    dynamics: await getDynamics(store, topic, query),
    sides: await getSides(store, topic, query),
    rising: await getRisingPhrases(store, topic, query),
    hot: await getHotPosts(store, { topics: [topic], condition }, HOT_POST_COUNT),
    statusCounts: await store.all<{ outcome: ScoringOutcome; posts: number }>(sql`
      SELECT CASE WHEN label_stance IS NOT NULL THEN 'analyst'
                  WHEN adapted_stance IS NOT NULL THEN 'adapter'
                  ELSE status::VARCHAR END AS outcome, count(*) AS posts
      FROM topic_posts AS tp WHERE ${condition} GROUP BY outcome ORDER BY posts DESC, outcome`),
  };
}

export type Report = Awaited<ReturnType<typeof getReport>>;
