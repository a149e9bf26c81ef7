import { Pagination } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { useApi } from '../../components/api.ts';
import { useTopic } from '../../components/context.ts';
import { FilterBar } from '../../components/filter-bar/filter-bar.tsx';
import { buildUrl } from '../../components/filters.ts';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, PageHeader, QueryPanel, StateTag } from '../../components/layout.tsx';
import { useLanguage } from '../../components/messages.ts';
import { Freshness } from '../../components/topic-notices.tsx';
import { useMessages } from './messages.ts';
import { RulesPanel } from './rules-panel.tsx';
import './alerts.css';

type AlertEpisode = ResponseBody<'GET /api/topics/:id/hindsight'>[number];

const PAGE_SIZE = 10;

/** Returns the URL of the posts that triggered the alert, if its kind has any. */
function buildPostsLink({ topicId, finding, startedAt: to }: AlertEpisode): string | undefined {
  if (finding.kind === 'silence' || finding.kind === 'forecast') return undefined;
  const from = new Date(Date.parse(to) - finding.windowMs).toISOString();
  return buildUrl('/posts', { topic: topicId, from, to });
}

function AlertItem({ alert }: { alert: AlertEpisode }) {
  const messages = useMessages();
  const format = useFormatter();
  const postsLink = buildPostsLink(alert);
  return (
    <li>
      <div className="row">
        <strong>{messages.kind[alert.finding.kind]}</strong>
        {!alert.endedAt && <StateTag tone="danger" text={messages.open} />}
      </div>
      <p>{alert.text[useLanguage()]}</p>
      <div className="row small muted">
        <time dateTime={alert.startedAt}>{format.dateTime(alert.startedAt)}</time>
        {alert.endedAt && <span>· {messages.ended(format.dateTime(alert.endedAt))}</span>}
        {postsLink && <Link to={postsLink}>{messages.seePosts}</Link>}
      </div>
    </li>
  );
}

/** Sorts open alerts first, then by recency. */
function AlertList({ alerts }: { alerts: AlertEpisode[] }) {
  const [requestedPage, setPage] = useState(1);
  const page = Math.min(requestedPage, Math.ceil(alerts.length / PAGE_SIZE));
  const pageAlerts = alerts
    .toSorted((a, b) => Number(!b.endedAt) - Number(!a.endedAt))
    .slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  return (
    <>
      <ul className="alert-list">
        {pageAlerts.map((alert) => (
          <AlertItem key={`${alert.ruleId} ${alert.startedAt} ${alert.text.en}`} alert={alert} />
        ))}
      </ul>
      <Pagination
        size="small"
        hideOnSinglePage
        showSizeChanger={false}
        current={page}
        pageSize={PAGE_SIZE}
        total={alerts.length}
        onChange={setPage}
      />
    </>
  );
}

const FIELDS = ['topic'] as const;

export default function AlertsPage() {
  const messages = useMessages();
  const { id } = useTopic();
  const alertsQuery = useApi(
    'GET /api/alerts',
    { query: { topic: id, limit: 1000 } },
    { pollIntervalMs: 3000 },
  );
  const backtestQuery = useApi('GET /api/topics/:id/hindsight', { params: { id } });
  return (
    <>
      <PageHeader description={<Freshness />} />
      <FilterBar fields={FIELDS} />
      <div className="columns alerts-columns">
        <div className="stack">
          <QueryPanel
            title={messages.raised}
            query={alertsQuery}
            empty={<EmptyState title={messages.none} hint={messages.noneHint} />}
          >
            {(alerts) => <AlertList key={id} alerts={alerts} />}
          </QueryPanel>
          {backtestQuery.data?.length !== 0 && (
            <QueryPanel
              title={messages.backtest}
              description={messages.backtestHint}
              query={backtestQuery}
            >
              {(alerts) => <AlertList key={id} alerts={alerts} />}
            </QueryPanel>
          )}
        </div>
        <RulesPanel />
      </div>
    </>
  );
}
