import { DeleteOutlined, DownloadOutlined } from '@ant-design/icons';
import { Alert, Button, Popconfirm, Progress, type TableColumnsType } from 'antd';
import { Link, useNavigate } from 'react-router';
import type { ImportRecord } from '../../../server/ingestion/imports/schema.ts';
import { useAction, useApi } from '../../components/api.ts';
import { useHasRole } from '../../components/context.ts';
import { DownloadButton, IconButton } from '../../components/controls.tsx';
import { DataTable } from '../../components/data-table.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, Panel, QueryBoundary, QueryPanel } from '../../components/layout.tsx';
import { useLanguage } from '../../components/messages.ts';
import { useRejectedRowsLink } from '../../components/sources/live-sources-panel.tsx';
import { useMessages } from './messages.ts';

const COUNT_NAMES = ['read', 'new', 'duplicate', 'skipped', 'rejected'] as const;

export function ImportOutcome({ id, onReset }: { id: number; onReset(): void }) {
  const query = useApi(
    'GET /api/imports/:id',
    { params: { id } },
    { live: false, pollIntervalMs: 400, pollWhile: ({ state }) => state === 'running' },
  );
  return (
    <QueryBoundary query={query}>
      {(record) => <OutcomePanel record={record} onReset={onReset} />}
    </QueryBoundary>
  );
}

function OutcomePanel({ record, onReset }: { record: ImportRecord; onReset(): void }) {
  const messages = useMessages();
  const language = useLanguage();
  const format = useFormatter();
  const navigate = useNavigate();
  const buildRejectedRowsLink = useRejectedRowsLink();
  const isAdmin = useHasRole('admin');
  const isRunning = record.state === 'running';
  const hasPosts = record.new + record.duplicate > 0;
  return (
    <Panel
      className="stack"
      title={<span aria-live="polite">{messages.state[record.state]}</span>}
      description={record.name}
    >
      {isRunning && (
        <Progress
          aria-label={messages.state.running}
          status="active"
          percent={Math.min(99, Math.floor(100 * (record.progress ?? 0)))}
        />
      )}
      {record.failure && <Alert type="error" showIcon title={record.failure[language]} />}
      <dl className="import-counts">
        {COUNT_NAMES.map((count) => (
          <div key={count}>
            <dt>{messages.count[count]}</dt>
            <dd className="account-number">{format.number(record[count])}</dd>
            <dd className="muted small">{messages.countHelp[count]}</dd>
          </div>
        ))}
      </dl>
      {hasPosts && !isAdmin && !isRunning && <p className="muted">{messages.askAdmin}</p>}
      <div className="row">
        {hasPosts && isAdmin && (
          <Button type="primary" onClick={() => navigate(`/topics/new?source=${record.sourceId}`)}>
            {messages.createTopic}
          </Button>
        )}
        {record.rejected > 0 && (
          <DownloadButton href={buildRejectedRowsLink(record.id)}>
            {messages.download}
          </DownloadButton>
        )}
        <Button onClick={onReset}>{messages.importAnother}</Button>
      </div>
    </Panel>
  );
}

export function ImportHistory({ onDeleted }: { onDeleted(id: number): void }) {
  const messages = useMessages();
  const format = useFormatter();
  const buildRejectedRowsLink = useRejectedRowsLink();
  const remove = useAction('DELETE /api/imports/:id', {
    successMessage: messages.deleted,
    onSuccess: (_, { params }) => onDeleted(params.id),
  });

  const renderActions = ({ id, name, state, rejected }: ImportRecord) => (
    <div className="row import-actions">
      {rejected > 0 && (
        <IconButton
          icon={<DownloadOutlined />}
          href={buildRejectedRowsLink(id)}
          title={messages.download}
          aria-label={`${messages.download}: ${name}`}
        />
      )}
      {state !== 'live' && (
        <Popconfirm
          title={messages.deleteImport(name)}
          description={messages.deleteHelp}
          okText={messages.delete}
          cancelText={messages.cancel}
          okButtonProps={{ danger: true }}
          onConfirm={() => remove.mutate({ params: { id } })}
        >
          <IconButton
            icon={<DeleteOutlined />}
            loading={remove.isPending && remove.variables.params.id === id}
            title={messages.delete}
            aria-label={messages.deleteImport(name)}
          />
        </Popconfirm>
      )}
    </div>
  );

  const columns: TableColumnsType<ImportRecord> = [
    {
      title: messages.file,
      render: ({ id, name }: ImportRecord) => (
        <Link className="link" to={`?import=${id}`}>
          {name}
        </Link>
      ),
    },
    { title: messages.source, dataIndex: 'sourceName' },
    { title: messages.created, dataIndex: 'createdAt', render: format.dateTime },
    { title: messages.status, render: ({ state }: ImportRecord) => messages.state[state] },
    ...COUNT_NAMES.map((count) => ({
      title: messages.count[count],
      align: 'right' as const,
      render: (record: ImportRecord) => format.number(record[count]),
    })),
  ];

  return (
    <QueryPanel
      title={messages.history}
      query={useApi('GET /api/imports')}
      empty={<EmptyState title={messages.noImports} hint={messages.noImportsHint} />}
    >
      {(imports) => (
        <DataTable pageSize={20} columns={columns} renderActions={renderActions} rows={imports} />
      )}
    </QueryPanel>
  );
}
