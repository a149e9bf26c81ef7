import { buildRequestPath, useApi } from '../../components/api.ts';
import { useTopic } from '../../components/context.ts';
import { ExportButton, ReportButton } from '../../components/exports/export-buttons.tsx';
import { FilterBar } from '../../components/filter-bar/filter-bar.tsx';
import { useFilters } from '../../components/filters.ts';
import { EmptyState, PageHeader, Panel, QueryBoundary } from '../../components/layout.tsx';
import { Freshness, TopicNotices } from '../../components/topic-notices.tsx';
import { useMessages } from './messages.ts';
import { OutcomeStatus } from './outcome-status.tsx';
import { type Forecast, hasPosts, type TrendView } from './points.ts';
import { TrendBody } from './trend-body.tsx';
import './trend.css';

function ExportActions({ topic, query }: Omit<TrendView, 'trend'>) {
  const messages = useMessages();
  const input = { params: { id: topic.id }, query };
  const paths = {
    [messages.trendTable]: buildRequestPath('GET /api/topics/:id/trend/export', input),
    [messages.postsTable]: buildRequestPath('GET /api/topics/:id/posts/export', input),
  };
  return (
    <>
      <ExportButton path={paths} hasPosts />
      <ReportButton topicId={topic.id} query={query} />
    </>
  );
}

const FIELDS = [
  'topic',
  'start',
  'every',
  'dates',
  'sources',
  'countBy',
  'distinct',
  'reposts',
] as const;
const SELECTION_PARAMS = ['bucket', 'stance'];

const TIMED_OUT_FORECAST: Forecast = {
  outcome: 'timeout',
  provisional: false,
  points: [],
  trackRecord: null,
};

export default function TrendPage() {
  const messages = useMessages();
  const topic = useTopic();
  const query = useFilters(FIELDS);

  // Separate requests, so that the history does not wait for the forecast.
  const input = { params: { id: topic.id }, query };
  const trendQuery = useApi('GET /api/topics/:id/trend', input);
  const forecastQuery = useApi('GET /api/topics/:id/forecast', input);
  const isSameInput = trendQuery.isPlaceholderData === forecastQuery.isPlaceholderData;
  const forecast = forecastQuery.error
    ? TIMED_OUT_FORECAST
    : isSameInput
      ? forecastQuery.data
      : undefined;

  const displayedTrend = trendQuery.data && hasPosts(trendQuery.data) ? trendQuery.data : undefined;
  const isFiltered = Object.keys(query).length > 0;
  return (
    <>
      <PageHeader
        title={topic.name}
        description={
          <div className="row trend-subtitle">
            {messages.toward(topic.target)}
            <Freshness />
          </div>
        }
        actions={displayedTrend && <ExportActions topic={topic} query={query} />}
      />
      <FilterBar fields={FIELDS} dependentParams={SELECTION_PARAMS} />
      <TopicNotices />
      <QueryBoundary
        query={trendQuery}
        isEmpty={() => !displayedTrend}
        empty={
          <Panel>
            <EmptyState
              title={<OutcomeStatus kind="no-data" />}
              hint={isFiltered ? messages.noDataHint : messages.noPostsHint}
            />
          </Panel>
        }
      >
        {(trend) => <TrendBody view={{ topic, query, trend }} forecast={forecast} />}
      </QueryBoundary>
    </>
  );
}
