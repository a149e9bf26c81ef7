/** Rules read windows of equal length that end at any time, not at a bucket boundary. */

import { sumStanceCounts } from '../../../../common/stances.ts';
import { DAY_MS } from '../../../../common/time.ts';
import { parseGranularity } from '../../../analytics/trends/buckets.ts';
import {
  aggregateBucketedPosts,
  type StanceAggregate,
  selectBucketedPosts,
} from '../../../analytics/trends/count-stances.ts';
import type { TimeExtent } from '../../../analytics/trends/time-extent.ts';
import { needsRescoring } from '../../../corpus/operations/scores.ts';
import type { Topic } from '../../../corpus/topics/schema.ts';
import type { App } from '../../../platform/app.ts';
import { joinConditions, type Sql, sql } from '../../../platform/database/sql.ts';
import type { WindowSize } from './schema.ts';

export type Window = Pick<StanceAggregate, 'counts' | 'pending' | 'unjudged'>;

const AUTOMATIC_WINDOWS: WindowSize[] = ['1h', '2h', '6h', '12h', '1d'];
const TARGET_POSTS_PER_WINDOW = 100;
const TARGET_WINDOW_COUNT = 14;

export const getWindowMs = (every: WindowSize): number => parseGranularity(every).ms;

export const countWindowPosts = ({ counts, pending, unjudged }: Window): number =>
  sumStanceCounts(counts) + pending + unjudged;

/** The posts that are scored first are a biased sample of the window. */
export const isPartlyScored = ({ counts, pending }: Window): boolean =>
  pending > 0.05 * (sumStanceCounts(counts) + pending);

/** Returns the shortest size with enough posts, or else the longest with enough history. */
export function selectWindowSize(extent: TimeExtent): WindowSize {
  const { trimmedStartTime, last, posts, dateOnly } = extent;
  if (dateOnly > 0.1 * posts) return '1d';
  const span = last - trimmedStartTime;
  const windowSize = AUTOMATIC_WINDOWS.find(
    (every, index) =>
      posts * getWindowMs(every) >= TARGET_POSTS_PER_WINDOW * span ||
      span < TARGET_WINDOW_COUNT * getWindowMs(AUTOMATIC_WINDOWS[index + 1] ?? every),
  );
  return windowSize ?? '1d';
}

/**
 * During a model upgrade, the stored stances mix two models, which could appear as a shift. Selects
 * only labels and the stances from `modelId`, and reports posts that await rescoring as pending.
 */
function selectModelStances(posts: Sql, modelId: string): Sql {
  return sql`(
    SELECT bucket, if(${needsRescoring(modelId)}, 'pending', status::VARCHAR) AS status,
      coalesce(label_stance, CASE ${modelId} WHEN model THEN model_stance
                                             WHEN staged_model THEN staged_stance END) AS stance
    FROM ${posts} AS tp)`;
}

/** Returns a topic's last `count` windows before `end`, oldest first. */
export function readWindows(
  { store, model }: App,
  topic: Topic,
  { end, windowMs, count }: { end: number; windowMs: number; count: number },
): Promise<Window[]> {
  const edges = Array.from({ length: count + 1 }, (_, index) => end - (count - index) * windowMs);
  const hasPreciseTime = windowMs < DAY_MS && sql`NOT tp.date_only`;
  const condition = joinConditions(sql`tp.topic_id = ${topic.id}`, hasPreciseTime);
  const posts = selectBucketedPosts(condition, edges);
  const rows = topic.model === model.id ? posts : selectModelStances(posts, model.id);
  return aggregateBucketedPosts(store, { rows, edges }, count, {});
}
