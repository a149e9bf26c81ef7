import { DeleteOutlined, EditOutlined } from '@ant-design/icons';
import { Button, Form, Modal, Radio, Select, type TableColumnsType } from 'antd';
import { useState } from 'react';
import type { RequestBody, ResponseBody } from '../../../server/app/api-types.ts';
import { useAction, useApi } from '../../components/api.ts';
import type { Topic } from '../../components/context.ts';
import { DateTimePicker, toNamedOptions } from '../../components/controls.tsx';
import { DataTable, RowAction } from '../../components/data-table.tsx';
import { CheckboxField, SelectField } from '../../components/form-fields.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { Panel, QueryBoundary } from '../../components/layout.tsx';
import {
  ConnectionFields,
  normalizePassword,
} from '../../components/sources/connection-fields.tsx';
import {
  formatMongoLocation,
  STATUS_POLLING,
  SyncStatus,
} from '../../components/sources/live-sources-panel.tsx';
import { useMessages } from './messages.ts';

type Sink = ResponseBody<'GET /api/sinks'>[number];
type Values = RequestBody<'POST /api/sinks'> & { forgetLogin?: boolean };

const DEFAULTS = { content: 'posts', every: '1d', continuous: false, maskMentions: true };
const EXAMPLES = { database: 'stancevane', collection: 'results' };

interface Props {
  topics: Topic[];
  sink?: Sink;
  onClose(): void;
}

function SinkDialog({ topics, sink, onClose }: Props) {
  const messages = useMessages();
  const [form] = Form.useForm<Values>();
  const content = Form.useWatch('content', form);
  const create = useAction('POST /api/sinks', { form, onSuccess: onClose });
  const update = useAction('PUT /api/sinks/:id', { form, onSuccess: onClose });

  function saveSink({ forgetLogin, connection, ...values }: Values) {
    const body = { ...values, connection: normalizePassword(connection, forgetLogin) };
    if (sink) update.mutate({ params: { id: sink.id }, body });
    else create.mutate({ body });
  }

  return (
    <Modal
      open
      centered
      width={760}
      title={messages.addSink}
      okText={messages.send}
      cancelText={messages.cancel}
      okButtonProps={{ htmlType: 'submit', form: 'sink' }}
      confirmLoading={create.isPending || update.isPending}
      onCancel={onClose}
    >
      <Form
        name="sink"
        form={form}
        layout="vertical"
        initialValues={{ ...DEFAULTS, topicId: topics[0]?.id, ...sink }}
        onFinish={saveSink}
      >
        <div className="columns form-columns">
          <Form.Item name="topicId" label={messages.topic}>
            <Select options={toNamedOptions(topics)} />
          </Form.Item>
          {(['from', 'to'] as const).map((bound) => (
            <Form.Item key={bound} name={bound} label={messages[bound]}>
              <DateTimePicker placeholder={messages.anyDate} />
            </Form.Item>
          ))}
          <SelectField name="content" label={messages.contentLabel} labels={messages.content} />
          {content === 'trend' && (
            <SelectField
              name="every"
              label={messages.granularity}
              labels={messages.granularities}
            />
          )}
        </div>
        <ConnectionFields kind="mongodb" hasLogin={sink?.hasLogin} examples={EXAMPLES} />
        <Form.Item name="continuous" label={messages.schedule} extra={messages.continuousHelp}>
          <Radio.Group
            options={[
              { value: false, label: messages.once },
              { value: true, label: messages.continuous },
            ]}
          />
        </Form.Item>
        {content !== 'trend' && <CheckboxField name="maskMentions" label={messages.maskMentions} />}
      </Form>
    </Modal>
  );
}

export function SinksPanel({ topics }: { topics: Topic[] }) {
  const messages = useMessages();
  const format = useFormatter();
  const [editing, setEditing] = useState<{ sink?: Sink }>();
  const query = useApi('GET /api/sinks', undefined, STATUS_POLLING);
  const sinkAction = useAction('POST /api/sinks/:id/sending');
  const remove = useAction('DELETE /api/sinks/:id');
  const getSinkName = ({ topicId, content }: Sink) =>
    `${topics.find(({ id }) => id === topicId)?.name} · ${messages.content[content]}`;

  function renderDescription(sink: Sink) {
    const { content, every, from, to, continuous, maskMentions } = sink;
    const notes = [
      continuous ? messages.continuous : messages.once,
      content === 'trend' && (messages.granularities[every] ?? every),
      (from || to) && `${from ?? '…'} – ${to ?? '…'}`,
      content === 'posts' && !maskMentions && messages.unmasked,
    ];
    return (
      <div className="wrapping">
        <strong>{getSinkName(sink)}</strong>
        <p className="muted small">{notes.filter(Boolean).join(' · ')}</p>
        <p className="muted small">{formatMongoLocation(sink.connection)}</p>
      </div>
    );
  }
  function renderActions(sink: Sink) {
    const [params, rowName] = [{ id: sink.id }, getSinkName(sink)];
    const renderButton = (action: 'pause' | 'resume' | 'send') => (
      <RowAction
        label={action === 'send' ? messages.sendAgain : messages.action[action]}
        rowName={rowName}
        onClick={() => sinkAction.mutate({ params, body: { action } })}
      />
    );
    return (
      <div className="row row-actions">
        {renderButton('send')}
        {sink.state !== 'done' && renderButton(sink.state === 'paused' ? 'resume' : 'pause')}
        <RowAction
          label={messages.edit}
          rowName={rowName}
          icon={<EditOutlined />}
          onClick={() => setEditing({ sink })}
        />
        <RowAction
          label={messages.delete}
          rowName={rowName}
          icon={<DeleteOutlined />}
          warning={messages.deleteSinkHelp}
          onClick={() => remove.mutate({ params })}
        />
      </div>
    );
  }

  const columns: TableColumnsType<Sink> = [
    { title: messages.contentLabel, render: renderDescription },
    {
      title: messages.stateLabel,
      render: (sink: Sink) => <SyncStatus {...sink} now={query.dataUpdatedAt} />,
    },
    {
      title: messages.documents,
      align: 'right',
      render: ({ documents }) => format.number(documents),
    },
  ];
  return (
    <Panel
      title={messages.sinks}
      actions={<Button onClick={() => setEditing({})}>{messages.addSink}</Button>}
    >
      <QueryBoundary query={query} empty={<p className="muted">{messages.noSinks}</p>}>
        {(sinks) => <DataTable columns={columns} renderActions={renderActions} rows={sinks} />}
      </QueryBoundary>
      {editing && (
        <SinkDialog topics={topics} sink={editing.sink} onClose={() => setEditing(undefined)} />
      )}
    </Panel>
  );
}
