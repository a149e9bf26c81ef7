import { sumStanceCounts } from '../../../../common/stances.ts';
import { DAY_MS, HOUR_MS } from '../../../../common/time.ts';
import { getForecast } from '../../../analytics/trends/get-forecast.ts';
import { getTimeExtent, hasTimes } from '../../../analytics/trends/time-extent.ts';
import type { Topic } from '../../../corpus/topics/schema.ts';
import type { App } from '../../../platform/app.ts';
import { sql } from '../../../platform/database/sql.ts';
import type { Reader } from '../../../platform/database/transaction.ts';
import { type EvaluationResult, MIN_POSTS } from './episodes.ts';
import { crossesThreshold, evaluateWindows } from './evaluate-windows.ts';
import type { ConditionOf, Rule, Status, WindowSize } from './schema.ts';
import { getWindowMs, readWindows, selectWindowSize, type Window } from './windows.ts';

/** Evaluates each live source of `topic`. File sources and paused sources are excluded. */
async function evaluateSilence(db: Reader, topic: Topic, hours: number, now: number) {
  const sources = await db.all<{ id: number; name: string; lastPostAt: number }>(sql`
    SELECT id, name, coalesce(last_post_at, created_at) AS lastPostAt
    FROM sources JOIN live_sources ON source_id = id
    WHERE NOT paused AND (id = ${topic.rule.sourceId ?? null}
      OR id IN (SELECT source_id FROM topic_posts WHERE topic_id = ${topic.id}))`);
  return sources.map(({ id, name, lastPostAt }) => {
    const windowMs = now - lastPostAt;
    const result: EvaluationResult =
      windowMs >= hours * HOUR_MS
        ? { status: 'firing', finding: { kind: 'silence', source: name, windowMs } }
        : { status: 'calm' };
    return { result, end: now, sourceId: id };
  });
}

/** Evaluates the forecast for the current bucket and the next. */
async function evaluateForecast(
  app: App,
  topic: Topic,
  condition: ConditionOf<'forecast'>,
  { every, now }: { every: WindowSize; now: number },
): Promise<EvaluationResult> {
  // The forecast reads the stored stances, which mix two models during an upgrade.
  if (topic.model !== app.model.id) return { status: 'waiting' };
  const range = { end: now, windowMs: DAY_MS, count: 1 };
  const [lastDay] = await readWindows(app, topic, range);
  if (!lastDay || sumStanceCounts(lastDay.counts) + lastDay.pending < MIN_POSTS) {
    return { status: 'few-posts' };
  }
  const forecast = await getForecast(app, topic, { every, start: new Date(now).toISOString() });
  if (forecast.provisional || forecast.outcome === 'timeout') return { status: 'waiting' };
  if (forecast.outcome !== 'ok') return { status: 'learning' };

  const { kind, stance, direction, share } = condition;
  const point = forecast.points.find((candidate) => crossesThreshold(candidate[stance], condition));
  if (!point) return { status: 'calm' };
  const estimate = { value: point[stance], low: point.low[stance], high: point.high[stance] };
  return {
    status: 'firing',
    finding: { kind, stance, direction, share, ...estimate, windowMs: point.end - now },
  };
}

/** The tolerated collector lag. A window that ends earlier cannot start an alert. */
const MAX_LAG_MS = DAY_MS / 2;
const RECENT_DAYS = 21;
const HISTORY_WINDOWS = 200;

export interface Observation {
  status: Status;
  every: WindowSize | null;
  /** Oldest first. `end` is the end of the window; `sourceId` is null for the whole topic. */
  evaluations: { result: EvaluationResult; end: number; sourceId: number | null }[];
  /** Where the next check resumes. Undefined leaves it unchanged. */
  checkedUntil?: number;
}

/** Returns a function that evaluates a rule of `topic` at `now`. Rules share window queries. */
export async function createTopicObserver(app: App, topic: Topic, now: number) {
  const isRecent = sql`tp.posted_at BETWEEN ${now - RECENT_DAYS * DAY_MS} AND ${now}`;
  const recent = await getTimeExtent(app.store, sql`tp.topic_id = ${topic.id} AND ${isRecent}`);
  // Windows end at the newest post; otherwise those of a lagging collector would appear empty.
  const latestEnd = Math.max(now - MAX_LAG_MS, (recent?.last ?? 0) + 1);
  const windowsBySize = new Map<number, Promise<Window[]>>();

  function readHistory(windowMs: number): Promise<Window[]> {
    const count = Math.max(HISTORY_WINDOWS, (8 * DAY_MS) / windowMs);
    return readWindows(app, topic, { end: latestEnd, windowMs, count });
  }

  return async function observe({ condition, checkedUntil }: Rule): Promise<Observation> {
    if (condition.kind === 'silence') {
      const sources = await evaluateSilence(app.store, topic, condition.hours, now);
      const { status = 'no-source' } =
        (sources.find(({ result }) => result.status === 'firing') ?? sources[0])?.result ?? {};
      return { status, every: null, evaluations: sources };
    }
    const preferredSize =
      condition.every === 'auto' ? recent && selectWindowSize(recent) : condition.every;
    const every = preferredSize && (!recent || hasTimes(recent)) ? preferredSize : '1d';
    if (condition.kind === 'forecast') {
      const result = await evaluateForecast(app, topic, condition, { every, now });
      return { status: result.status, every, evaluations: [{ result, end: now, sourceId: null }] };
    }

    // After a batch import or a restart, several windows may be new since the last check.
    const windowMs = getWindowMs(every);
    const since = Math.max(checkedUntil ?? latestEnd, now - MAX_LAG_MS);
    const windows = await windowsBySize.getOrInsertComputed(windowMs, readHistory);
    const newWindowCount = Math.max(1, Math.ceil((latestEnd - since) / windowMs));
    const results = evaluateWindows(condition, windows, windowMs).slice(-newWindowCount);
    const evaluations = results.map((result, index) => {
      return { result, end: latestEnd - (results.length - 1 - index) * windowMs, sourceId: null };
    });
    const { status } = results.at(-1) as EvaluationResult;
    // Do not advance `checkedUntil` while scoring lags, or the pending windows would be skipped.
    if (status === 'waiting') return { status, every, evaluations: evaluations.slice(-1) };
    return { status, every, evaluations, checkedUntil: latestEnd };
  };
}
