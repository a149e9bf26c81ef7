import { useMemo, useRef } from 'react';
import type { ListedSource } from '../../../server/ingestion/imports/schema.ts';
import { useApi } from '../../components/api.ts';
import { Chart } from '../../components/chart.tsx';
import { type Topic, useTopic } from '../../components/context.ts';
import { useUpdateSearchParams } from '../../components/filters.ts';
import { useFormatter } from '../../components/formatter.ts';
import { QueryPanel } from '../../components/layout.tsx';
import { useLanguage } from '../../components/messages.ts';
import { useMessages } from './messages.ts';
import {
  buildTrendPoints,
  formatOffset,
  hasPosts,
  type Trend,
  type TrendPoint,
  type TrendView,
} from './points.ts';
import { useTrendOption } from './trend-option.ts';

export interface ChartMarker {
  /** ISO 8601. The marker is drawn on the bucket that contains this time. */
  at: string;
  label: string;
}

export function useAlertMarkers(topic: Topic): ChartMarker[] {
  const messages = useMessages();
  const language = useLanguage();
  const raised = useApi(
    'GET /api/alerts',
    { query: { topic: topic.id } },
    { pollIntervalMs: 10_000 },
  ).data;
  const backtested = useApi('GET /api/topics/:id/hindsight', { params: { id: topic.id } }).data;
  return useMemo(() => {
    const toMarkers = (prefix: string, alerts: typeof backtested = []) =>
      alerts
        .filter(({ topicId }) => topicId === topic.id)
        .map(({ startedAt, text }) => ({
          // `startedAt` is the exclusive end of the window, so it may fall in the next bucket.
          at: new Date(Date.parse(startedAt) - 1).toISOString(),
          label: prefix + text[language],
        }));
    return [
      ...toMarkers(messages.alertPrefix, raised),
      ...toMarkers(messages.backtestPrefix, backtested),
    ];
  }, [raised, backtested, topic.id, messages, language]);
}

interface Props {
  points: TrendPoint[];
  every: string;
  markers: ChartMarker[];
  selected: number;
  onSelect(index: number): void;
}

/** A visually hidden slider lets keyboards and screen readers select a bucket. */
export function TrendChart({ points, every, markers, selected, onSelect }: Props) {
  const messages = useMessages();
  const format = useFormatter();
  const slider = useRef<HTMLInputElement>(null);
  const point = points[selected] as TrendPoint;
  return (
    <div className="trend-chart">
      <input
        ref={slider}
        type="range"
        max={points.length - 1}
        value={selected}
        aria-label={messages.bucket}
        aria-valuetext={`${format.bucket(point, every)} (${formatOffset(point.offset)})`}
        onChange={({ target }) => onSelect(target.valueAsNumber)}
      />
      <Chart
        testId="trend-chart"
        label={messages.chart(useTopic().name)}
        height={380}
        option={useTrendOption(points, every, { markers, selected })}
        onGridClick={(index) => {
          onSelect(index);
          slider.current?.focus({ preventScroll: true });
        }}
      />
    </div>
  );
}

function SourceChart({ source, trend }: { source: ListedSource; trend: Trend }) {
  const updateSearchParams = useUpdateSearchParams();
  const points = useMemo(() => buildTrendPoints(trend), [trend]);
  return (
    <Chart
      testId="source-chart"
      label={useMessages().chart(source.name)}
      height={300}
      option={useTrendOption(points, trend.every)}
      onGridClick={(index) =>
        updateSearchParams({ sources: source.id, every: trend.every, bucket: points[index]?.t })
      }
    />
  );
}

type SourcePanelProps = { source: ListedSource; view: TrendView };

function SourcePanel({ source, view: { topic, query, trend } }: SourcePanelProps) {
  const messages = useMessages();
  // The main chart's range, so that all charts are aligned.
  const range = {
    every: trend.every,
    start: trend.start ?? undefined,
    from: query.from ?? trend.buckets[0]?.t,
    to: query.to ?? trend.buckets.at(-1)?.end,
  };
  const trendQuery = useApi('GET /api/topics/:id/trend', {
    params: { id: topic.id },
    query: { ...query, ...range, sources: [source.id] },
  });
  if (trendQuery.data && !hasPosts(trendQuery.data)) return null;
  return (
    <QueryPanel title={source.name} description={messages.unchecked} query={trendQuery}>
      {(trend) => <SourceChart source={source} trend={trend} />}
    </QueryPanel>
  );
}

/** One chart per source that has posts in range. A click filters the page by that source. */
export function SourceCharts({ view, sources }: { view: TrendView; sources: ListedSource[] }) {
  return (
    <div className="columns by-source">
      {sources.map((source) => (
        <SourcePanel key={source.id} source={source} view={view} />
      ))}
    </div>
  );
}
