import { Checkbox } from 'antd';
import { type ReactNode, useMemo } from 'react';
import { Link, useSearchParams } from 'react-router';
import { MIN_HISTORY } from '../../../common/forecast.ts';
import { STANCES } from '../../../common/stances.ts';
import { RisingPanel } from '../../components/analysis/phrases.tsx';
import { useSources } from '../../components/context.ts';
import { toDateFilter, useBuildLink, useUpdateSearchParams } from '../../components/filters.ts';
import { useFormatter } from '../../components/formatter.ts';
import { Panel } from '../../components/layout.tsx';
import { BucketPie } from './bucket-pie.tsx';
import { BucketPosts } from './bucket-posts.tsx';
import { useCorrectedEstimate } from './correction.tsx';
import { useMessages } from './messages.ts';
import { getOutcomeKind, OutcomeStatus } from './outcome-status.tsx';
import {
  type Bucket,
  buildTrendPoints,
  countBucketPosts,
  type Forecast,
  findSelectedIndex,
  type Trend,
  type TrendPoint,
  type TrendView,
} from './points.ts';
import { SourceCharts, TrendChart, useAlertMarkers } from './trend-charts.tsx';

const METHODS = ['lstm', 'smoothing', 'persistence'] as const;

/** Compares the backtest error of the forecast and two baselines on this topic's history. */
function BacktestPanel({ metrics }: { metrics: Forecast['trackRecord'] }) {
  const messages = useMessages();
  if (!metrics) return <Panel title={messages.backtest} description={messages.noBacktest} />;
  const maxError = Math.max(...METHODS.map((method) => metrics[method])) || 1;
  return (
    <Panel
      data-testid="track-record"
      title={messages.backtest}
      description={messages.backtestHint(metrics.origins)}
    >
      {METHODS.map((method) => (
        <div key={method} className="backtest-row" data-method={method}>
          <span>{messages.methods[method]}</span>
          <i style={{ width: `${(100 * metrics[method]) / maxError}%` }} />
          <b>{(100 * metrics[method]).toFixed(1)}</b>
        </div>
      ))}
    </Panel>
  );
}

function BucketPhrases({ topic, query, trend, bucket }: TrendView & { bucket: Bucket }) {
  const messages = useMessages();
  const buildLink = useBuildLink();
  const filters = { ...query, ...toDateFilter(bucket), start: undefined };
  const analysisLink = buildLink('/why', { ...filters, topic: topic.id, every: trend.every });
  return (
    <RisingPanel query={filters} actions={<Link to={analysisLink}>{messages.explain}</Link>} />
  );
}

/** Returns the same object while `data` is deeply equal, so that the chart is not redrawn. */
function useDeepMemo<Data>(data: Data): Data {
  const json = JSON.stringify(data);
  return useMemo(() => JSON.parse(json), [json]);
}

function RangeSummary({ trend: { buckets, every, timeZone } }: { trend: Trend }) {
  const messages = useMessages();
  const format = useFormatter();
  const [first, last] = [buckets[0]?.t ?? '', Date.parse(buckets.at(-1)?.end ?? '') - 1];
  const posts = buckets.reduce((sum, bucket) => sum + countBucketPosts(bucket), 0);
  return [
    format.dateRange(first, last),
    messages.granularities[every] ?? every,
    messages.postCount(format.number(posts)),
    timeZone,
  ].join(' · ');
}

type TrendNotesProps = { trend: Trend; forecast?: Forecast; note: ReactNode };

/** Says which estimate is displayed, and its limitations. */
function TrendNotes({ trend, forecast, note }: TrendNotesProps) {
  const messages = useMessages();
  const format = useFormatter();
  const buildLink = useBuildLink();
  const lacksHistory = forecast && forecast.outcome !== 'timeout' && forecast.points.length === 0;
  return (
    <div className="trend-notes small">
      <div data-testid="estimate">
        {note ?? (
          <p>
            {messages.unchecked} <Link to={buildLink('/review')}>{messages.reviewLink}</Link>
          </p>
        )}
      </div>
      {lacksHistory && <p>{messages.insufficientHistory(MIN_HISTORY)}</p>}
      {forecast?.outcome === 'ok' && forecast.provisional && <p>{messages.provisional}</p>}
      {trend.withoutTime > 0 && <p>{messages.withoutTime(format.number(trend.withoutTime))}</p>}
      <p className="muted">{messages.howToRead}</p>
    </div>
  );
}

export function TrendBody({ view, forecast }: { view: TrendView; forecast?: Forecast }) {
  const messages = useMessages();
  const { trend, query } = view;
  const [search] = useSearchParams();
  const updateSearchParams = useUpdateSearchParams();
  const markers = useDeepMemo(useAlertMarkers(view.topic));
  const { note, ...estimate } = useCorrectedEstimate(view);
  const corrected = useDeepMemo(estimate);
  const sources = useSources(view.topic).filter(({ id }) => query.sources?.includes(id) ?? true);
  const points = useMemo(
    () => buildTrendPoints(trend, forecast, corrected),
    [trend, forecast, corrected],
  );

  const selected = findSelectedIndex(points, search.get('bucket'));
  const point = points[selected] as TrendPoint;
  const selectPoint = (index: number) =>
    points[index] && updateSearchParams({ bucket: points[index].t }, { replace: true });
  const stance = STANCES.find((stance) => stance === search.get('stance'));
  const isSplit = sources.length > 1 && search.has('split');
  const selection = {
    point,
    stance,
    onSelectStance: (next?: string) =>
      updateSearchParams({ stance: next === stance ? null : next }, { replace: true }),
  };

  return (
    <>
      <Panel
        title={messages.curves[query.countBy ?? 'posts']}
        description={<RangeSummary trend={trend} />}
        actions={
          <>
            {sources.length > 1 && (
              <Checkbox
                checked={isSplit}
                onChange={() => updateSearchParams({ split: isSplit ? null : 'sources' })}
              >
                {messages.split}
              </Checkbox>
            )}
            <OutcomeStatus kind={getOutcomeKind(forecast, Boolean(query.start))} />
          </>
        }
      >
        <TrendChart {...{ points, markers, selected }} every={trend.every} onSelect={selectPoint} />
        <TrendNotes trend={trend} forecast={forecast} note={note} />
      </Panel>
      {isSplit && <SourceCharts view={view} sources={sources} />}
      <div className="stack split bucket-detail">
        <div className="stack">
          <BucketPie
            {...selection}
            every={trend.every}
            onPrevious={selected > 0 ? () => selectPoint(selected - 1) : undefined}
            onNext={selected < points.length - 1 ? () => selectPoint(selected + 1) : undefined}
          />
          {forecast?.outcome === 'ok' && <BacktestPanel metrics={forecast.trackRecord} />}
        </div>
        <BucketPosts {...selection} view={view} />
      </div>
      {point.bucket?.shares && <BucketPhrases {...view} bucket={point.bucket} />}
    </>
  );
}
