import { DeleteOutlined, EditOutlined, PlusOutlined, ReloadOutlined } from '@ant-design/icons';
import { Alert, Button, type TableColumnsType } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import type { ListedSource } from '../../../server/ingestion/imports/schema.ts';
import { useAction } from '../../components/api.ts';
import { useHasRole, useSources } from '../../components/context.ts';
import { DataTable, RowAction } from '../../components/data-table.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { PageHeader, Panel } from '../../components/layout.tsx';
import {
  buildPushPath,
  type LiveSource,
  LiveSourcesPanel,
} from '../../components/sources/live-sources-panel.tsx';
import { useSourceMessages } from '../../components/sources/messages.ts';
import { useMessages } from './messages.ts';
import { SourceForm } from './source-form.tsx';

function DeleteSourceButton({ id, name }: { id: number; name: string }) {
  const messages = useMessages();
  const remove = useAction('DELETE /api/sources/:id', { successMessage: messages.deleted });
  return (
    <RowAction
      label={messages.delete}
      rowName={name}
      icon={<DeleteOutlined />}
      warning={messages.deleteHelp}
      disabled={remove.isPending}
      onClick={() => remove.mutate({ params: { id } })}
    />
  );
}

/** Lists the sources that are not live: imported files and the sample data. */
function FileSourcesPanel() {
  const messages = useMessages();

  const format = useFormatter();
  const sources = useSources().filter(({ kind }) => !(kind in messages.kind));
  if (!sources.length) return null;
  const columns: TableColumnsType<ListedSource> = [
    { title: messages.source, dataIndex: 'name' },
    { title: messages.posts, align: 'right', render: ({ posts }) => format.number(posts) },
    {
      title: messages.newestPost,
      render: ({ newestPostAt: time }) => (time ? format.dateTime(time) : messages.noPostYet),
    },
  ];
  const renderActions = (source: ListedSource) => <DeleteSourceButton {...source} />;
  return (
    <Panel
      title={messages.files}
      actions={
        <Link className="link" to="/import">
          {messages.importFile}
        </Link>
      }
    >
      <DataTable pageSize={20} columns={columns} renderActions={renderActions} rows={sources} />
    </Panel>
  );
}

function SourceAddedAlert({ source: { id, name, connection } }: { source: LiveSource }) {
  const messages = useMessages();
  const nextStep = useHasRole('admin') ? (
    <Link to={`/topics/new?source=${id}`}>{messages.createTopic}</Link>
  ) : (
    messages.askAdmin
  );
  const description = (
    <div className="stack">
      {connection.kind === 'http' && (
        <>
          <p>
            {messages.howToSend} <Link to="/account">{messages.tokens}</Link>
          </p>
          <pre>
            {`curl -H "Authorization: Bearer $TOKEN" --data-binary @posts.jsonl ${location.origin}${buildPushPath(id)}`}
          </pre>
        </>
      )}
      <p>{nextStep}</p>
    </div>
  );
  return <Alert type="success" showIcon title={messages.added(name)} description={description} />;
}

export default function SourcesPage() {
  const messages = useMessages();
  const { action } = useSourceMessages();
  const isAdmin = useHasRole('admin');
  const [editing, setEditing] = useState<{ source?: LiveSource }>();
  const [added, setAdded] = useState<LiveSource>();
  const sourceAction = useAction('POST /api/live-sources/:id/reading');

  function renderExtraActions(source: LiveSource) {
    const { id, name, connection, keepNames } = source;
    return (
      <>
        {connection.kind !== 'http' && (
          <RowAction
            label={action.reread}
            rowName={name}
            icon={<ReloadOutlined />}
            warning={messages.rereadHelp}
            onClick={() => sourceAction.mutate({ params: { id }, body: { action: 'reread' } })}
          />
        )}
        <RowAction
          label={messages.edit}
          rowName={name}
          icon={<EditOutlined />}
          disabled={!isAdmin && (keepNames || connection.kind === 'folder')}
          onClick={() => setEditing({ source })}
        />
        <DeleteSourceButton id={id} name={name} />
      </>
    );
  }
  function closeForm(saved?: LiveSource) {
    setEditing(undefined);
    setAdded(saved);
  }

  const connectButton = (
    <Button type="primary" icon={<PlusOutlined aria-hidden />} onClick={() => setEditing({})}>
      {messages.connect}
    </Button>
  );
  return (
    <>
      <PageHeader description={messages.description} actions={!editing && connectButton} />
      {editing ? (
        <SourceForm source={editing.source} onClose={closeForm} />
      ) : (
        <>
          {added && <SourceAddedAlert source={added} />}
          <LiveSourcesPanel renderExtraActions={renderExtraActions} />
          <FileSourcesPanel />
        </>
      )}
    </>
  );
}
