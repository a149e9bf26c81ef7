import { z } from 'zod';
import { STANCES, type Stance, sumStanceCounts } from '../../common/stances.ts';
import { toZonedDateTime } from '../../common/time.ts';
import { getForecast } from '../analytics/trends/get-forecast.ts';
import { getTrend } from '../analytics/trends/get-trend.ts';
import { granularity } from '../analytics/trends/schema.ts';
import { getTimeExtent } from '../analytics/trends/time-extent.ts';
import { closeApp, openApp } from '../app/open-app.ts';
import { createTopic } from '../app/topics/change-topics.ts';
import { target as targetSchema } from '../corpus/topics/schema.ts';
import { importFile } from '../ingestion/imports/import-file.ts';
import type { App } from '../platform/app.ts';
import { sql } from '../platform/database/sql.ts';
import { IN_MEMORY } from '../platform/database/store.ts';
import { parseInput } from '../platform/http/errors.ts';
import { timeZone } from '../platform/http/schemas.ts';
import { readSettings, type Settings } from '../platform/settings.ts';
import { countByStatus } from '../scoring/progress.ts';
import { scorePending } from '../scoring/scheduler.ts';

type Analysis = Awaited<ReturnType<typeof runAnalysis>>;

interface AnalysisRequest {
  file: string;
  target: string;
  every?: string;
  timeZone?: string;
  /** Receives progress and diagnostic messages. */
  report(message: string): void;
}

async function scoreAllPosts(app: App, report: AnalysisRequest['report']): Promise<void> {
  const completion = new AbortController();
  let lastReportTime = Date.now();
  const checkProgress = async () => {
    const [counts] = await countByStatus(app.store);
    if (!counts?.pending) return completion.abort();
    if (Date.now() - lastReportTime < 5000) return;
    lastReportTime = Date.now();
    report(`Scored ${counts.scored}, ${counts.pending} pending.`);
  };
  await Promise.all([scorePending(app, completion.signal, checkProgress), checkProgress()]);
  const failed = await app.store.first<{ failure: string }>(
    sql`SELECT failure FROM topic_posts WHERE status = 'failed' LIMIT 1`,
  );
  if (failed) throw new Error(`Scoring failed: ${failed.failure}`);
}

async function runAnalysis(app: App, request: AnalysisRequest) {
  const { file, target, every, report } = request;
  const rows = await importFile(app, file, { name: 'analysis', timeZone: request.timeZone });
  report(
    `Read ${rows.read} rows: ${rows.new} posts, ${rows.duplicate} duplicates, ` +
      `${rows.skipped} skipped, ${rows.rejected} rejected.`,
  );
  if (rows.firstProblem) report(`The first rejected row: ${rows.firstProblem.en}`);
  const { zone } = await app.store.one<{ zone: string }>(
    sql`SELECT coalesce(time_zone, 'UTC') AS zone FROM sources`,
  );
  const rule = { kind: 'source', sourceId: rows.sourceId } as const;
  const topicInput = { name: target, target, timeZone: zone, rule };
  const topic = await createTopic(app, { name: '' }, topicInput);
  const extent = await getTimeExtent(app.store, sql`true`);
  if (!extent) throw new Error('The file has no post with a text and a date.');

  // An invalid range or granularity is rejected here, before the slow scoring step.
  const defaultTrend = await getTrend(app.store, topic, { every });
  const query = { every: defaultTrend.every, from: new Date(extent.first).toISOString() };
  await getTrend(app.store, topic, query);
  await scoreAllPosts(app, report);

  const { buckets, withoutTime } = await getTrend(app.store, topic, query);
  const { points, outcome } = await getForecast(app, topic, query);
  const unscorableCount = buckets.reduce((sum, bucket) => sum + bucket.unjudged, 0);
  if (unscorableCount) report(`${unscorableCount} posts have no text or an unsupported language.`);
  if (withoutTime) report(`${withoutTime} posts have a date but no time, and are excluded.`);
  if (outcome === 'timeout') throw new Error('The forecast did not finish.');
  if (outcome !== 'ok') report('There is too little history for a forecast.');

  const formatLocalTime = (time: number) => {
    const text = toZonedDateTime(time, zone).toString({ timeZoneName: 'never' });
    return /^(utc|gmt)$/i.test(zone) ? text.replace('+00:00', 'Z') : text;
  };
  return {
    history: buckets.map(({ t, counts }) => ({ t: formatLocalTime(t), ...counts })),
    forecast: points.map(({ t, end: _end, offset: _offset, ...shares }) => ({
      t: formatLocalTime(t),
      ...shares,
    })),
  };
}

/** Runs import, scoring, trend and forecast on an in-memory store. */
async function analyzeFile(settings: Settings, request: AnalysisRequest): Promise<Analysis> {
  const overrides = { amqpUrl: undefined, logLevel: 'error', forecastTimeoutMs: 60_000 } as const;
  const app = await openApp({ ...settings, ...overrides }, IN_MEMORY);
  return runAnalysis(app, request).finally(() => closeApp(app));
}

const formatPercent = (share: number, digits = 1) => (100 * share).toFixed(digits);

function formatAnalysisTable({ history, forecast }: Analysis): string {
  const isDaily = history.every(({ t }) => t.includes('T00:00'));
  const formatBucketLabel = (t: string) => t.slice(0, isDaily ? 10 : 16).replace('T', ' ');
  const historyRows = history.map((counts) => {
    const posts = sumStanceCounts(counts);
    const formatCell = (stance: Stance) =>
      posts ? `${formatPercent(counts[stance] / posts)}%` : '-';
    return [formatBucketLabel(counts.t), String(posts), ...STANCES.map(formatCell)];
  });
  const forecastRows = forecast.map(({ t, low, high, ...shares }) => {
    const formatCell = (stance: Stance) =>
      `${formatPercent(shares[stance])}% (${formatPercent(low[stance], 0)}-${formatPercent(high[stance], 0)})`;
    return [formatBucketLabel(t), 'forecast', ...STANCES.map(formatCell)];
  });
  const headings = ['bucket', 'posts', ...STANCES];
  const rows = [headings, ...historyRows, ...forecastRows];
  const widths = headings.map((_, index) =>
    Math.max(...rows.map((row) => row[index]?.length ?? 0)),
  );
  const padCell = (cell: string, index: number) =>
    cell[index ? 'padStart' : 'padEnd'](widths[index] ?? 0);
  const lines = rows.map((row) => row.map(padCell).join('  '));
  return [...lines, ...(forecast.length ? ['', 'In brackets: the 80% interval.'] : [])].join('\n');
}

interface Options {
  target: string;
  every?: string;
  tz?: string;
  json?: boolean;
}

export async function printAnalysis(file: string, options: Options): Promise<void> {
  const { target, every, tz } = parseInput(
    z.object({
      target: targetSchema,
      every: granularity.optional(),
      tz: timeZone.optional(),
    }),
    options,
  );
  const request = { file, target, every, timeZone: tz, report: console.error };
  const analysis = await analyzeFile(readSettings(), request);
  console.log(options.json ? JSON.stringify(analysis) : formatAnalysisTable(analysis));
}
