import { z } from 'zod';
import { MAX_HISTORY } from '../../../common/forecast.ts';
import { mapStances } from '../../../common/stances.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import type { App } from '../../platform/app.ts';
import { perStance } from '../../platform/http/schemas.ts';
import { computeBucketEdges, getNextBucketStart } from './buckets.ts';
import { countStances } from './count-stances.ts';
import { buildTrendCondition, resolveTrendRange } from './get-trend.ts';
import { bucketSpan, type TrendQuery } from './schema.ts';

/** No forecast is made if this many buckets before the start are empty: the data is stale. */
const MAX_EMPTY_BUCKETS = 30;

export const forecast = z.object({
  /** `timeout`: no worker responded. `no-data`: no scored post shortly before the start. */
  outcome: z.enum(['ok', 'timeout', 'no-data', 'too-little-history']),
  /** Some posts before the start are not scored yet, so the forecast may change. */
  provisional: z.boolean(),
  /** Shares, with the 80% interval of each. */
  points: z.array(bucketSpan.extend({ ...perStance.shape, low: perStance, high: perStance })),
  /** The mean absolute error of each method, backtested on this topic's history. */
  trackRecord: z
    .object({
      origins: z.number(),
      lstm: z.number(),
      persistence: z.number(),
      smoothing: z.number(),
    })
    .nullable(),
});
export type Forecast = z.input<typeof forecast>;

/** Forecasts two buckets from the posts before the start, regardless of `from` and `to`. */
export async function getForecast(app: App, topic: Topic, query: TrendQuery): Promise<Forecast> {
  const emptyForecast = { provisional: false, points: [], trackRecord: null };
  const range = await resolveTrendRange(app.store, topic, query);
  if (!range) return { ...emptyForecast, outcome: 'no-data' };

  const { start, interval } = range;
  const zone = topic.timeZone;
  const historyStart = Math.max(0, start - MAX_HISTORY * interval.ms);
  const edges = computeBucketEdges(historyStart, start, interval, zone);
  const undated = { ...query, from: undefined, to: undefined };
  const condition = buildTrendCondition(topic, undated, interval);
  const aggregates = await countStances(app.store, condition, edges, query);
  const provisional = aggregates.some(({ pending }) => pending);
  if (!aggregates.slice(-MAX_EMPTY_BUCKETS).some(({ shares }) => shares)) {
    return { ...emptyForecast, provisional, outcome: 'no-data' };
  }

  const history = aggregates
    .slice(aggregates.findIndex(({ shares }) => shares))
    .map(({ shares, sampleSize }) =>
      mapStances((stance) => Number(((shares?.[stance] ?? 0) * sampleSize).toFixed(6))),
    );
  const output = await app.jobs
    .run('forecast', { history }, AbortSignal.timeout(app.settings.forecastTimeoutMs))
    .catch((error) => app.log.warn({ err: error, topic: topic.id }, 'no forecast'));
  if (!output) return { ...emptyForecast, provisional, outcome: 'timeout' };

  let end = start;
  const points = output.points.map((point, index) => {
    const t = end;
    end = getNextBucketStart(t, interval, zone);
    return { ...point, t, end, offset: index + 1 };
  });
  const outcome = points.length ? 'ok' : 'too-little-history';
  return { outcome, provisional, points, trackRecord: output.trackRecord };
}
