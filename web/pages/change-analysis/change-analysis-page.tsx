import { Link } from 'react-router';
import { STANCE_COLORS } from '../../../common/stances.ts';
import { useAnalysisMessages } from '../../components/analysis/messages.ts';
import { PhraseList, RisingPanel } from '../../components/analysis/phrases.tsx';
import { buildRequestPath, useApi } from '../../components/api.ts';
import { useTopic } from '../../components/context.ts';
import { ExportButton, ReportButton } from '../../components/exports/export-buttons.tsx';
import {
  type Filters,
  type SearchParamChanges,
  SHARE_FIELDS,
  toDateFilter,
  useBuildLink,
  useFilters,
} from '../../components/filters.ts';
import { useFormatter } from '../../components/formatter.ts';
import {
  EmptyState,
  PageHeader,
  Panel,
  QueryBoundary,
  QueryPanel,
} from '../../components/layout.tsx';
import { PostList } from '../../components/posts/post-list.tsx';
import { StanceDot } from '../../components/stance.tsx';
import { useMessages } from './messages.ts';
import './change-analysis.css';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { ShareSummary, ShareSummaryNote } from '../../components/analysis/share-summary.tsx';
import { FilterBar } from '../../components/filter-bar/filter-bar.tsx';
import { Freshness } from '../../components/topic-notices.tsx';
import { Timeline } from './timeline.tsx';

function SidesPanel({ query }: { query: Filters }) {
  const messages = useMessages();
  const { sampled: formatSampleSize } = useAnalysisMessages();
  const format = useFormatter();
  const buildLink = useBuildLink();
  const { id } = useTopic();
  const input = { params: { id }, query };
  const buildPostsLink = (changes: SearchParamChanges) =>
    buildLink('/posts', { ...query, topic: id, ...changes });
  return (
    <QueryPanel
      title={messages.sides}
      description={messages.sidesHint}
      actions={<ExportButton path={buildRequestPath('GET /api/topics/:id/sides/export', input)} />}
      query={useApi('GET /api/topics/:id/sides', input)}
    >
      {(sides) => (
        <div className="sides">
          {sides.map(({ stance, total, sampled, phrases, representatives }) => (
            <div key={stance} className="side" data-testid={`side-${stance}`}>
              <div className="heading">
                <h3>
                  <StanceDot stance={stance} /> {messages.stances[stance]}
                </h3>
                <Link className="small" to={buildPostsLink({ stance })}>
                  {messages.posts(format.number(total))}
                </Link>
              </div>
              <div>
                <PhraseList
                  phrases={phrases}
                  color={STANCE_COLORS[stance]}
                  buildPostsLink={(phrase) =>
                    buildPostsLink({ stance, text: `${query.text ?? ''} ${phrase}`.trim() })
                  }
                />
              </div>
              <p className="muted small">
                {total > 0 && formatSampleSize(format.number(sampled), format.number(total))}
              </p>
              <div>
                {total > 0 && <h4>{messages.representatives}</h4>}
                <PostList posts={representatives} />
              </div>
            </div>
          ))}
        </div>
      )}
    </QueryPanel>
  );
}

type Change = NonNullable<ResponseBody<'GET /api/topics/:id/change'>>;

type ExplanationProps = { change: Change; filters: Filters };

function Explanation({ change: { now, before, shift }, filters }: ExplanationProps) {
  const messages = useMessages();
  const format = useFormatter();
  const buildLink = useBuildLink();
  const { id } = useTopic();
  const query = { ...filters, ...toDateFilter(now) };
  const exportPath = buildRequestPath('GET /api/topics/:id/rising/export', {
    params: { id },
    query,
  });
  return (
    <>
      <Panel
        className="stack"
        title={format.period(now)}
        description={messages.comparedWith(format.period(before))}
      >
        <ShareSummary
          aggregate={now}
          shift={shift}
          buildPostsLink={(stance) => buildLink('/posts', { ...query, topic: id, stance })}
        />
        <p className="small">
          {messages.sampleSize(format.number(now.sampleSize), format.number(before.sampleSize))}{' '}
          {now.pending > 0 && messages.pending(format.number(now.pending))}
        </p>
        <ShareSummaryNote />
      </Panel>
      <RisingPanel query={query} actions={<ExportButton path={exportPath} />} />
      <SidesPanel query={query} />
    </>
  );
}

export default function ChangeAnalysisPage() {
  const messages = useMessages();
  const { noPosts } = useAnalysisMessages();
  const topic = useTopic();
  const params = { id: topic.id };
  const filters = useFilters(SHARE_FIELDS);
  const { from, to, ...undatedFilters } = filters;
  const trend = useApi('GET /api/topics/:id/moves', { params, query: undatedFilters });
  // Without a date filter, the page selects the largest change.
  const largestChange = from || to ? undefined : trend.data?.moves[0];
  const change = useApi(
    'GET /api/topics/:id/change',
    { params, query: { ...filters, ...(largestChange && toDateFilter(largestChange)) } },
    { enabled: Boolean(from || to) || !(trend.isPending || trend.isPlaceholderData) },
  );
  return (
    <>
      <PageHeader
        description={<Freshness />}
        actions={<ReportButton topicId={topic.id} query={filters} />}
      />
      <FilterBar fields={SHARE_FIELDS} />
      <QueryBoundary query={trend}>
        {(trend) =>
          trend.buckets.length > 0 && <Timeline trend={trend} selectedPeriod={change.data?.now} />
        }
      </QueryBoundary>
      <QueryBoundary query={change}>
        {(change) =>
          change?.now.shares ? (
            <Explanation change={change} filters={filters} />
          ) : (
            <EmptyState title={noPosts} hint={messages.changeFilters} />
          )
        }
      </QueryBoundary>
    </>
  );
}
