import { Segmented, Select } from 'antd';
import { Link } from 'react-router';
import { sumStanceCounts } from '../../../common/stances.ts';
import type { AudienceQuery } from '../../../server/analytics/audience/schema.ts';
import { buildRequestPath, useApi } from '../../components/api.ts';
import { useHasRole, useTopic } from '../../components/context.ts';
import { ExportButton } from '../../components/exports/export-buttons.tsx';
import { FilterBar } from '../../components/filter-bar/filter-bar.tsx';
import { useEnumParam, useFilters, useUpdateSearchParams } from '../../components/filters.ts';
import { useFormatter } from '../../components/formatter.ts';
import {
  EmptyState,
  PageHeader,
  Panel,
  QueryBoundary,
  QueryPanel,
} from '../../components/layout.tsx';
import { ShareBar } from '../../components/stance.tsx';
import { Freshness, TopicNotices } from '../../components/topic-notices.tsx';
import { FacetTable, type FacetView } from './facet-table.tsx';
import { useMessages } from './messages.ts';
import './audience.css';

const ALL_TIME = 'whole';

function getPeriodDates(period: string) {
  if (period === ALL_TIME) return { from: undefined, to: undefined };
  const [year = 0, month = 0] = period.split('-').map(Number);
  // Day 0 of the next month is the last day of this month.
  return { from: `${period}-01`, to: `${period}-${new Date(year, month, 0).getDate()}` };
}

/** Returns `ALL_TIME` or a month (YYYY-MM), if the filters select exactly that period. */
function findMatchingPeriod({ from, to, sources, reposts }: AudienceQuery): string | undefined {
  const period = from?.slice(0, 7) ?? ALL_TIME;
  const dates = getPeriodDates(period);
  const isMatch = dates.from === from && dates.to === to && !sources && reposts !== false;
  return isMatch ? period : undefined;
}

function EstimatesPanel({ query, view }: { query: AudienceQuery; view: FacetView }) {
  const messages = useMessages();
  const format = useFormatter('UTC');
  const updateSearchParams = useUpdateSearchParams();
  const isAdmin = useHasRole('admin');
  const period = findMatchingPeriod(query);
  const month = period === ALL_TIME ? undefined : period;
  const input = { params: { id: useTopic().id }, query: { month } };
  const estimatesQuery = useApi('GET /api/topics/:id/audience/estimates', input, {
    pollIntervalMs: 5000,
  });
  const { model, months = [], facets = [] } = estimatesQuery.data ?? {};
  const options = [
    { value: ALL_TIME, label: messages.allTime },
    ...months.map((value) => ({ value, label: format.month(`${value}-01`) })),
  ];
  return (
    <QueryPanel
      data-testid="estimates"
      title={messages.estimates}
      description={model === 'ready' && messages.estimatesHint}
      actions={
        model === 'ready' && (
          <>
            <Select
              aria-label={messages.period}
              placeholder={messages.period}
              style={{ width: 140 }}
              value={period}
              options={options}
              onChange={(next) =>
                updateSearchParams({ ...getPeriodDates(next), sources: null, reposts: null })
              }
            />
            {period && facets.length > 0 && (
              <ExportButton
                path={buildRequestPath('GET /api/topics/:id/audience/estimates/export', input)}
              />
            )}
          </>
        )
      }
      query={estimatesQuery}
    >
      {({ model, waiting }) => {
        if (model !== 'ready') {
          return (
            <p className="muted">
              {messages.model[model]}{' '}
              {isAdmin && <Link to="/audience-model">{messages.train}</Link>}
            </p>
          );
        }
        if (!period) return <p>{messages.otherPeriod}</p>;
        return (
          <>
            {waiting >= 0.01 && <p>{messages.pending(format.percent(waiting))}</p>}
            {facets.length === 0 && <p className="muted">{messages.tooFewAuthors}</p>}
            <div className="columns facets">
              {facets.map((facet) => (
                <FacetTable key={facet.name} facet={facet} view={view} />
              ))}
            </div>
          </>
        );
      }}
    </QueryPanel>
  );
}

const FIELDS = ['topic', 'dates', 'sources', 'reposts'] as const;

export default function AudiencePage() {
  const messages = useMessages();
  const format = useFormatter();
  const viewParam = useEnumParam('view', messages.views, 'ofSide');
  const view = viewParam.value;
  const input = { params: { id: useTopic().id }, query: useFilters(FIELDS) };
  const audienceQuery = useApi('GET /api/topics/:id/audience', input);
  const authors = audienceQuery.data ? sumStanceCounts(audienceQuery.data.sides) : 0;
  return (
    <>
      <PageHeader
        description={<Freshness />}
        actions={
          <ExportButton path={buildRequestPath('GET /api/topics/:id/audience/export', input)} />
        }
      />
      <FilterBar fields={FIELDS} />
      <TopicNotices />
      <QueryBoundary
        query={audienceQuery}
        isEmpty={() => !authors}
        empty={
          <Panel>
            <EmptyState title={messages.noAuthors} hint={messages.noAuthorsHint} />
          </Panel>
        }
      >
        {({ sides, oneIn, postsWithoutAuthor, facets }) => (
          <>
            <Panel
              title={messages.sides(
                oneIn > 1 ? `≈ ${format.compact(authors * oneIn)}` : format.number(authors),
              )}
              description={[
                messages.sidesHint,
                oneIn > 1 ? messages.sampled(oneIn) : '',
                postsWithoutAuthor ? messages.withoutAuthor(format.number(postsWithoutAuthor)) : '',
              ].join(' ')}
            >
              <ShareBar shares={sides} labels />
            </Panel>
            <div className="row">
              <Segmented {...viewParam} aria-label={messages.view} />
              <span className="muted small">{messages.viewHints[view]}</span>
            </div>
            <EstimatesPanel query={input.query} view={view} />
            <div className="columns facets">
              {facets.map((facet) => (
                <Panel key={facet.name}>
                  <FacetTable facet={facet} view={view} />
                </Panel>
              ))}
            </div>
          </>
        )}
      </QueryBoundary>
    </>
  );
}
