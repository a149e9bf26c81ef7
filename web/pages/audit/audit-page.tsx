import { Button, type TableColumnsType } from 'antd';
import { useState } from 'react';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { useApi } from '../../components/api.ts';
import { DataTable } from '../../components/data-table.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, PageHeader, QueryPanel } from '../../components/layout.tsx';
import { useMessages } from './messages.ts';

type Entry = ResponseBody<'GET /api/audit'>[number];

const PAGE_SIZE = 100;

function EntryDetail({ detail }: Pick<Entry, 'detail'>) {
  const { details } = useMessages();
  const entries = Object.entries(detail).filter(([, value]) => value !== null);
  return (
    <div
      className="row small"
      style={{ minWidth: 240, whiteSpace: 'normal', overflowWrap: 'anywhere' }}
    >
      {entries.map(([name, value]) => (
        <span key={name}>
          <span className="muted">{details[name] ?? name}</span>{' '}
          {typeof value === 'string' ? value : JSON.stringify(value)}
        </span>
      ))}
    </div>
  );
}

export default function AuditPage() {
  const messages = useMessages();
  const format = useFormatter();
  /** The `before` cursor of each page visited after the first. */
  const [cursorStack, setCursorStack] = useState<number[]>([]);
  const auditQuery = useApi('GET /api/audit', { query: { before: cursorStack.at(-1) } });
  const lastEntry = auditQuery.data?.[PAGE_SIZE - 1];

  function formatAction(action: string) {
    const [noun = '', verb = ''] = action.split('.');
    return messages.action(messages.nouns[noun] ?? noun, messages.verbs[verb] ?? verb);
  }
  const columns: TableColumnsType<Entry> = [
    { title: messages.time, render: (_, { happenedAt }) => format.dateTime(happenedAt) },
    {
      title: messages.actor,
      render: (_, { actor }) => (actor === 'command line' ? messages.commandLine : actor || '–'),
    },
    { title: messages.event, render: (_, { action }) => formatAction(action) },
    { title: messages.detail, render: (_, { detail }) => <EntryDetail detail={detail} /> },
  ];
  return (
    <>
      <PageHeader
        description={messages.description(format.timeZone)}
        actions={
          <>
            <Button
              disabled={cursorStack.length === 0}
              onClick={() => setCursorStack(cursorStack.slice(0, -1))}
            >
              {messages.newer}
            </Button>
            <Button
              disabled={!lastEntry || auditQuery.isPlaceholderData}
              onClick={() => lastEntry && setCursorStack([...cursorStack, lastEntry.id])}
            >
              {messages.older}
            </Button>
          </>
        }
      />
      <QueryPanel query={auditQuery} empty={<EmptyState title={messages.none} />}>
        {(entries) => <DataTable columns={columns} rows={entries} />}
      </QueryPanel>
    </>
  );
}
