import { Button, type TableColumnsType } from 'antd';
import { useState } from 'react';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { useAction, useApi } from '../../components/api.ts';
import { useTopics } from '../../components/context.ts';
import { DataTable } from '../../components/data-table.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, PageHeader, QueryPanel, StateTag } from '../../components/layout.tsx';
import { LANGUAGE_NAMES, useLanguage } from '../../components/messages.ts';
import { type Channel, ChannelDialog, formatHour } from './channel-dialog.tsx';
import { useMessages } from './messages.ts';
import './channels.css';

type Delivery = ResponseBody<'GET /api/deliveries'>[number];

const TONES = { pending: 'warning', sent: 'success', failed: 'danger' } as const;

function DeliveryState({ delivery: { state, failure, dueAt } }: { delivery: Delivery }) {
  const messages = useMessages();
  const language = useLanguage();
  const format = useFormatter();
  return (
    <div className="channel-text">
      <StateTag tone={TONES[state]} text={messages.states[state]} />
      {failure && (
        <p className="muted small">
          {failure[language]} {state === 'pending' && messages.retry(format.time(dueAt))}
        </p>
      )}
    </div>
  );
}

function DeliveriesPanel({ channels }: { channels: Channel[] }) {
  const messages = useMessages();
  const format = useFormatter();
  const deliveries = useApi('GET /api/deliveries', {}, { pollIntervalMs: 3000 });
  const getChannelName = ({ channelId }: Delivery) =>
    channels.find(({ id }) => id === channelId)?.name;
  const columns: TableColumnsType<Delivery> = [
    { title: messages.created, dataIndex: 'createdAt', render: format.dateTime },
    { title: messages.channel, render: getChannelName },
    { title: messages.message, dataIndex: 'title' },
    { title: messages.stateLabel, render: (delivery) => <DeliveryState delivery={delivery} /> },
  ];

  return (
    <QueryPanel
      title={messages.deliveries}
      query={deliveries}
      empty={<EmptyState title={messages.noDeliveries} />}
    >
      {(rows) => <DataTable pageSize={15} columns={columns} rows={rows} />}
    </QueryPanel>
  );
}

function ChannelActions({ channel, onEdit }: { channel: Channel; onEdit(): void }) {
  const messages = useMessages();
  const params = { id: channel.id };
  const test = useAction('POST /api/channels/:id/test', { successMessage: messages.tested });
  const remove = useAction('DELETE /api/channels/:id');
  return (
    <div className="row">
      <Button size="small" loading={test.isPending} onClick={() => test.mutate({ params })}>
        {messages.test}
      </Button>
      <Button size="small" onClick={onEdit}>
        {messages.edit}
      </Button>
      <Button size="small" onClick={() => remove.confirm(messages.confirmDelete, { params })}>
        {messages.delete}
      </Button>
    </div>
  );
}

export default function ChannelsPage() {
  const messages = useMessages();
  const topics = useTopics();
  const channels = useApi('GET /api/channels');
  const [editing, setEditing] = useState<{ channel?: Channel }>();
  const formatTopicNames = (ids: number[]) =>
    topics.flatMap(({ id, name }) => (ids.includes(id) ? name : [])).join(', ') || '–';
  const columns: TableColumnsType<Channel> = [
    { title: messages.name, dataIndex: 'name' },
    { title: messages.kind, render: (_, { destination }) => messages.kinds[destination.kind] },
    {
      title: messages.topics,
      render: (_, { topicIds }) => (
        <div className="channel-text">
          {topicIds ? formatTopicNames(topicIds) : messages.allTopics}
        </div>
      ),
    },
    { title: messages.language, render: (_, { language }) => LANGUAGE_NAMES[language] },
    {
      title: messages.brief,
      render: (_, { briefHour, timeZone }) =>
        briefHour === null ? messages.noBrief : `${formatHour(briefHour)} ${timeZone}`,
    },
    {
      title: messages.actions,
      render: (_, channel) => (
        <ChannelActions channel={channel} onEdit={() => setEditing({ channel })} />
      ),
    },
  ];
  return (
    <>
      <PageHeader
        description={messages.description}
        actions={
          <Button type="primary" onClick={() => setEditing({})}>
            {messages.add}
          </Button>
        }
      />
      <QueryPanel
        query={channels}
        empty={<EmptyState title={messages.none} hint={messages.noneHint} />}
      >
        {(rows) => <DataTable columns={columns} rows={rows} />}
      </QueryPanel>
      {!!channels.data?.length && <DeliveriesPanel channels={channels.data} />}
      {editing && <ChannelDialog channel={editing.channel} onClose={() => setEditing(undefined)} />}
    </>
  );
}
