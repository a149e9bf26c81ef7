import { Progress, type TableColumnsType } from 'antd';
import { Link } from 'react-router';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { useAction, useApi } from '../../components/api.ts';
import type { Topic } from '../../components/context.ts';
import { DataTable, RowAction } from '../../components/data-table.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, QueryPanel, StateTag } from '../../components/layout.tsx';
import { countBacklog } from '../../components/scoring.tsx';
import { STATUS_POLLING } from '../../components/sources/live-sources-panel.tsx';
import { useMessages } from './messages.ts';

type Row = ResponseBody<'GET /api/scoring'>['topics'][number] & { topic: Topic };

const TONES = {
  scoring: 'accent',
  waiting: 'danger',
  rescoring: 'accent',
  idle: 'success',
  paused: 'warning',
} as const;

export function ScoringPanel({ topics }: { topics: Topic[] }) {
  const messages = useMessages();
  const format = useFormatter();
  const scoring = useApi('GET /api/scoring', undefined, STATUS_POLLING);

  const scoringAction = useAction('POST /api/topics/:id/scoring');
  const rows = (scoring.data?.topics ?? []).flatMap((progress) => {
    const topic = topics.find(({ id, state }) => id === progress.topicId && state !== 'archived');
    if (!topic) return [];
    // `rate` is a trailing average, so it stays above 0 after a pause.
    return { ...progress, topic, ...(topic.state === 'paused' && { rate: 0, secondsLeft: null }) };
  });

  function getScoringState({ topic, pending, rescoring }: Row): keyof typeof TONES {
    if (topic.state === 'paused') return 'paused';
    if (!pending && !rescoring) return 'idle';
    if (!scoring.data?.hasWorkers) return 'waiting';
    return rescoring ? 'rescoring' : 'scoring';
  }
  const renderState = (row: Row) => (
    <div className="row">
      <StateTag tone={TONES[getScoringState(row)]} text={messages.state[getScoringState(row)]} />
      {countBacklog(row) > 0 && (
        <Progress
          aria-label={`${messages.scored}: ${row.topic.name}`}
          size="small"
          style={{ width: 140, margin: 0 }}
          percent={Math.floor(
            (100 * Math.max(0, row.scored - row.rescoring)) / (row.scored + row.pending || 1),
          )}
        />
      )}
    </div>
  );
  const renderCount = (row: Row, status: 'scored' | 'pending') => (
    <Link className="link" to={`/posts?topic=${row.topicId}&status=${status}`}>
      {format.number(row[status])}
    </Link>
  );
  const renderBacklog = (row: Row) => (
    <>
      {renderCount(row, 'pending')}
      {row.rescoring > 0 && (
        <p className="muted small">{messages.toRescore(format.number(row.rescoring))}</p>
      )}
    </>
  );
  function renderActions({ topic }: Row) {
    const renderButton = (action: 'pause' | 'resume' | 'rescore', warning?: string) => (
      <RowAction
        label={messages.action[action]}
        rowName={topic.name}
        warning={warning}
        onClick={() => scoringAction.mutate({ params: { id: topic.id }, body: { action } })}
      />
    );
    return (
      <div className="row row-actions">
        {renderButton('rescore', messages.rescoreHelp)}
        {renderButton(topic.state === 'paused' ? 'resume' : 'pause')}
      </div>
    );
  }

  const columns: TableColumnsType<Row> = [
    {
      title: messages.topic,
      render: ({ topic }) => <strong className="wrapping">{topic.name}</strong>,
    },
    { title: messages.stateLabel, render: renderState },
    { title: messages.scored, align: 'right', render: (row) => renderCount(row, 'scored') },
    { title: messages.backlog, align: 'right', render: renderBacklog },
    {
      title: messages.rate,
      align: 'right',
      render: ({ rate }) => (rate ? format.number(rate, rate < 10 ? 1 : 0) : '–'),
    },
    {
      title: messages.timeLeft,
      align: 'right',
      render: ({ secondsLeft }) => (secondsLeft ? format.duration(secondsLeft) : '–'),
    },
  ];
  return (
    <QueryPanel
      title={messages.scoring}
      query={scoring}
      isEmpty={() => !rows.length}
      empty={<EmptyState title={messages.noTopics} hint={messages.noTopicsHint} />}
    >
      {() => (
        <DataTable rowKey="topicId" columns={columns} renderActions={renderActions} rows={rows} />
      )}
    </QueryPanel>
  );
}

type Failure = ResponseBody<'GET /api/scoring/failures'>[number];

export function FailuresPanel({ topics }: { topics: Topic[] }) {
  const messages = useMessages();
  const format = useFormatter();
  const scoringAction = useAction('POST /api/topics/:id/scoring');
  const getTopicName = ({ topicId }: Failure) =>
    topics.find(({ id }) => id === topicId)?.name ?? '';
  const renderReason = (failure: Failure) => (
    <div className="wrapping">
      <strong>{getTopicName(failure)}</strong>
      <p className="muted small">{failure.reason}</p>
    </div>
  );
  const renderPostCount = ({ topicId, posts }: Failure) => (
    <Link className="link" to={`/posts?topic=${topicId}&status=failed`}>
      {format.number(posts)}
    </Link>
  );
  const renderRetryButton = (failure: Failure) => (
    <RowAction
      label={messages.action.retry}
      rowName={getTopicName(failure)}
      onClick={() =>
        scoringAction.mutate({ params: { id: failure.topicId }, body: { action: 'retry' } })
      }
    />
  );
  const columns: TableColumnsType<Failure> = [
    { title: messages.reason, render: renderReason },
    { title: messages.posts, align: 'right', render: renderPostCount },
  ];
  return (
    <QueryPanel
      title={messages.failures}
      query={useApi('GET /api/scoring/failures')}
      empty={<p className="muted">{messages.noFailures}</p>}
    >
      {(failures) => (
        <DataTable
          rowKey={({ topicId, reason }) => `${topicId} ${reason}`}
          pageSize={5}
          columns={columns}
          renderActions={renderRetryButton}
          rows={failures}
        />
      )}
    </QueryPanel>
  );
}
