import type { TableColumnsType } from 'antd';
import type { ReactNode } from 'react';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { buildRequestPath, useAction, useApi } from '../api.ts';
import { DataTable, RowAction } from '../data-table.tsx';
import { useFormatter } from '../formatter.ts';
import { EmptyState, QueryPanel, StateTag } from '../layout.tsx';
import { useLanguage } from '../messages.ts';
import { useSourceMessages } from './messages.ts';

export type LiveSource = ResponseBody<'GET /api/live-sources'>[number];
type Status = Pick<LiveSource, 'state' | 'caughtUpAt' | 'behind' | 'lastError'>;

/** Sources and sinks change state without changing the data version. */
export const STATUS_POLLING = { pollIntervalMs: 2000 };

const MIN_DISPLAYED_LAG_SECONDS = 10;
const TONES = {
  connecting: 'muted',
  working: 'accent',
  live: 'success',
  failing: 'danger',
  paused: 'warning',
  done: 'success',
} as const;

/** The state, lag and last error of a source or a sink. */
export function SyncStatus({
  state,
  caughtUpAt,
  behind,
  lastError,
  now,
}: Status & { now: number }) {
  const messages = useSourceMessages();
  const format = useFormatter();
  const language = useLanguage();
  const isLagging = state !== 'live' && state !== 'done';
  const lag = isLagging && caughtUpAt ? (now - Date.parse(caughtUpAt)) / 1000 : 0;
  return (
    <div className="wrapping">
      <div className="row">
        <StateTag tone={TONES[state]} text={messages.state[state]} />
        {!!behind && <span className="muted small">{messages.behind(format.number(behind))}</span>}
        {lag > MIN_DISPLAYED_LAG_SECONDS && (
          <span className="muted small">{messages.lag(format.duration(lag))}</span>
        )}
      </div>
      {lastError && state === 'failing' && (
        <p className="small" style={{ color: 'var(--danger)' }}>
          {lastError.words[language]}
        </p>
      )}
      {lastError && state !== 'failing' && (
        <p className="muted small">
          {messages.lastError(format.ago(lastError.at))} {lastError.words[language]}
        </p>
      )}
    </div>
  );
}

/** Returns a function that builds the download URL of an import's rejected rows. */
export function useRejectedRowsLink(): (id: number) => string {
  const language = useLanguage();
  return (id) =>
    buildRequestPath('GET /api/imports/:id/rejected', { params: { id }, query: { language } });
}

export const buildPushPath = (id: number) => `/api/live-sources/${id}/posts`;

type MongoLocation = Record<'url' | 'database' | 'collection', string>;

export const formatMongoLocation = ({ url, database, collection }: MongoLocation) =>
  `${database}.${collection} · ${url}`;

function formatSourceLocation({ id, connection }: LiveSource): string {
  if (connection.kind === 'mongodb') return formatMongoLocation(connection);
  if (connection.kind === 'redis') return `${connection.key} · ${connection.url}`;
  return connection.kind === 'folder' ? connection.path : `POST ${buildPushPath(id)}`;
}

interface Props {
  actions?: ReactNode;
  /** Renders buttons after Fetch and Pause. */
  renderExtraActions?(source: LiveSource): ReactNode;
}

export function LiveSourcesPanel({ actions, renderExtraActions }: Props) {
  const messages = useSourceMessages();
  const format = useFormatter();
  const buildRejectedRowsLink = useRejectedRowsLink();
  const query = useApi('GET /api/live-sources', undefined, STATUS_POLLING);
  const sourceAction = useAction('POST /api/live-sources/:id/reading');

  function renderName(source: LiveSource) {
    const drains = 'drain' in source.connection && source.connection.drain;
    const notes = [
      formatSourceLocation(source),
      drains && messages.drainsList,
      source.keepNames && messages.keepsNames,
    ];
    return (
      <div className="wrapping">
        <strong>{source.name}</strong>
        <p className="muted small">{notes.filter(Boolean).join(' · ')}</p>
      </div>
    );
  }
  const renderCounts = ({ counts, importId }: LiveSource) => (
    <>
      {format.number(counts.new)}
      {counts.rejected > 0 && (
        <a className="link small rejected-link" href={buildRejectedRowsLink(importId)}>
          {messages.rejected(format.number(counts.rejected))}
        </a>
      )}
    </>
  );
  function renderActions(source: LiveSource) {
    const { id, name, state, connection } = source;
    const renderButton = (action: 'pause' | 'resume' | 'fetch') => (
      <RowAction
        label={messages.action[action]}
        rowName={name}
        disabled={action === 'fetch' && state === 'paused'}
        onClick={() => sourceAction.mutate({ params: { id }, body: { action } })}
      />
    );
    return (
      <div className="row row-actions">
        {connection.kind !== 'http' && renderButton('fetch')}
        {renderButton(state === 'paused' ? 'resume' : 'pause')}
        {renderExtraActions?.(source)}
      </div>
    );
  }

  const columns: TableColumnsType<LiveSource> = [
    { title: messages.source, render: renderName },
    {
      title: messages.stateLabel,
      render: (source: LiveSource) => <SyncStatus {...source} now={query.dataUpdatedAt} />,
    },
    { title: messages.posts, align: 'right', render: renderCounts },
    {
      title: messages.lastPost,
      render: ({ lastPostAt }) => (lastPostAt ? format.ago(lastPostAt) : messages.noPostYet),
    },
  ];
  return (
    <QueryPanel
      title={messages.live}
      actions={actions}
      query={query}
      empty={<EmptyState title={messages.noLive} hint={messages.noLiveHint} />}
    >
      {(sources) => <DataTable columns={columns} renderActions={renderActions} rows={sources} />}
    </QueryPanel>
  );
}
