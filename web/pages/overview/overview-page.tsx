import { Segmented } from 'antd';
import { Link } from 'react-router';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { ShareSummary, ShareSummaryNote } from '../../components/analysis/share-summary.tsx';
import { buildRequestPath, useApi } from '../../components/api.ts';
import { useTopics } from '../../components/context.ts';
import { ExportButton } from '../../components/exports/export-buttons.tsx';
import { buildUrl, type Filters, toDateFilter, useEnumParam } from '../../components/filters.ts';
import { type Period, useFormatter } from '../../components/formatter.ts';
import { EmptyState, PageHeader, Panel, QueryBoundary } from '../../components/layout.tsx';
import { ShareBar } from '../../components/stance.tsx';
import { Freshness } from '../../components/topic-notices.tsx';
import { useMessages } from './messages.ts';
import { Sparkline } from './sparkline.tsx';
import './overview.css';

function TopicCard({ summary }: { summary: ResponseBody<'GET /api/overview'>[number] }) {
  const { topicId, name, posts, openAlerts, latest } = summary;
  const messages = useMessages();
  const format = useFormatter(summary.timeZone);
  const topic = useTopics().find(({ id }) => id === topicId);
  // The overview ignores the filters, so its links must not keep them.
  const buildLink = (path: string, query = {}) => buildUrl(path, { topic: topicId, ...query });
  const buildPostsLink = (period: Period, filter: Filters) =>
    buildLink('/posts', { ...toDateFilter(period), ...filter });
  const tags = (
    <>
      {topic?.synthetic && <span className="tag">{messages.synthetic}</span>}
      {topic?.state === 'paused' && <span className="tag">{messages.paused}</span>}
      {openAlerts > 0 && (
        <Link className="tag" to={buildLink('/alerts')}>
          <span className="dot" style={{ background: 'var(--danger)' }} />
          {messages.alerts(openAlerts)}
        </Link>
      )}
    </>
  );
  return (
    <Panel
      className="stack"
      data-testid="topic-card"
      title={<Link to={buildLink('/trend')}>{name}</Link>}
      description={latest ? format.period(latest.now) : messages.noPosts}
      actions={tags}
    >
      {latest && (
        <>
          <ShareSummary
            aggregate={latest.now}
            shift={latest.shift}
            buildPostsLink={(stance) => buildPostsLink(latest.now, { stance })}
          />
          <ShareBar shares={latest.now.shares} />
          <Sparkline buckets={latest.sparkline} />
          <div className="heading small">
            <div className="row post-meta">
              <Link to={buildPostsLink(latest.now, { status: 'scored' })}>
                {messages.scored(format.number(latest.now.sampleSize))}
              </Link>
              <Link to={buildPostsLink(latest.before, { status: 'scored' })}>
                {messages.before(format.number(latest.before.sampleSize))}
              </Link>
              {latest.now.pending > 0 && (
                <Link to={buildPostsLink(latest.now, { status: 'pending' })}>
                  {messages.pending(format.number(latest.now.pending))}
                </Link>
              )}
              <Link to={buildLink('/posts')}>{messages.all(format.number(posts))}</Link>
            </div>
            <Link to={buildLink('/why', toDateFilter(latest.now))}>{messages.changeAnalysis}</Link>
          </div>
        </>
      )}
    </Panel>
  );
}

export default function OverviewPage() {
  const messages = useMessages();
  const period = useEnumParam('period', messages.periods, '7d');
  const query = { period: period.value };
  const actions = (
    <>
      <Segmented {...period} aria-label={messages.period} />
      <ExportButton path={buildRequestPath('GET /api/overview/export', { query })} />
    </>
  );
  return (
    <>
      <PageHeader description={<Freshness allTopics />} actions={actions} />
      <QueryBoundary
        query={useApi('GET /api/overview', { query })}
        empty={<EmptyState title={messages.none} hint={messages.noneHint} />}
      >
        {(topics) => (
          <>
            <div className="topic-cards">
              {topics.map((summary) => (
                <TopicCard key={summary.topicId} summary={summary} />
              ))}
            </div>
            <div>
              <p className="muted small">{messages.hint}</p>
              <ShareSummaryNote />
            </div>
          </>
        )}
      </QueryBoundary>
    </>
  );
}
