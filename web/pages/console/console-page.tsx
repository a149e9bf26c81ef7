import { Alert, Select } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import type { RequestQuery } from '../../../server/app/api-types.ts';
import { buildRequestPath, useApi } from '../../components/api.ts';
import { type Topic, useTopics } from '../../components/context.ts';
import {
  DateTimePicker,
  DownloadButton,
  LabelledField,
  toNamedOptions,
  toSelectOptions,
} from '../../components/controls.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { PageHeader, Panel, QueryPanel, StateTag } from '../../components/layout.tsx';
import { useLanguage } from '../../components/messages.ts';
import { LiveSourcesPanel, STATUS_POLLING } from '../../components/sources/live-sources-panel.tsx';
import { useMessages } from './messages.ts';
import { FailuresPanel, ScoringPanel } from './scoring-panels.tsx';
import { SinksPanel } from './sinks-panel.tsx';

const EXPORT_ENDPOINT = 'GET /api/topics/:id/posts/export';
const FORMAT_OPTIONS = toSelectOptions({ csv: 'CSV', xlsx: 'Excel', jsonl: 'JSON Lines' });

function DownloadPanel({ topics }: { topics: Topic[] }) {
  const messages = useMessages();
  const language = useLanguage();
  const { number } = useFormatter();
  const [selectedTopicId, setSelectedTopicId] = useState<number>();
  const [dates, setDates] = useState<{ from?: string; to?: string }>({});
  const [format, setFormat] = useState<RequestQuery<typeof EXPORT_ENDPOINT>['format']>('csv');
  const topic = topics.find(({ id }) => id === selectedTopicId) ?? (topics[0] as Topic);
  const params = { id: topic.id };
  const total = useApi('GET /api/topics/:id/posts', { params, query: { ...dates, limit: 1 } }).data
    ?.total;
  return (
    <Panel title={messages.downloadTitle} description={messages.downloadHelp}>
      <div className="row" style={{ alignItems: 'end' }}>
        <LabelledField label={messages.topic} width={200}>
          <Select
            options={toNamedOptions(topics)}
            value={params.id}
            onChange={setSelectedTopicId}
          />
        </LabelledField>
        {(['from', 'to'] as const).map((bound) => (
          <LabelledField key={bound} label={messages[bound]}>
            <DateTimePicker
              placeholder={messages.anyDate}
              value={dates[bound]}
              onChange={(date) => setDates({ ...dates, [bound]: date })}
            />
          </LabelledField>
        ))}
        <LabelledField label={messages.format}>
          <Select options={FORMAT_OPTIONS} value={format} onChange={setFormat} />
        </LabelledField>
        <div className="row">
          <DownloadButton
            disabled={total === 0}
            href={buildRequestPath(EXPORT_ENDPOINT, {
              params,
              query: { ...dates, format, language },
            })}
          >
            {messages.download}
          </DownloadButton>
          {total !== undefined && <span className="muted">{messages.matching(number(total))}</span>}
        </div>
      </div>
    </Panel>
  );
}

function WorkersPanel() {
  const messages = useMessages();
  const query = useApi('GET /api/workers', undefined, STATUS_POLLING);
  const { data } = query;
  return (
    <QueryPanel
      title={messages.workers}
      description={data && `${messages.transport[data.transport]} · ${messages.model(data.model)}`}
      query={query}
    >
      {({ workers }) => (
        <>
          {workers.every(({ refused }) => refused) && (
            <Alert type="warning" showIcon title={messages.noWorkers} />
          )}
          {workers.map(({ name, slots, model, refused }) => (
            <div key={name} className="row">
              <StateTag tone={refused ? 'danger' : 'success'} text={name} />
              <span className="muted small">
                {refused ? messages.refused(model) : messages.slots(slots)}
              </span>
            </div>
          ))}
        </>
      )}
    </QueryPanel>
  );
}

export default function ConsolePage() {
  const messages = useMessages();
  const topics = useTopics();
  return (
    <>
      <PageHeader description={messages.description} />
      <LiveSourcesPanel
        actions={
          <Link className="link" to="/sources">
            {messages.manageSources}
          </Link>
        }
      />
      <ScoringPanel topics={topics} />
      <div className="columns">
        <WorkersPanel />
        <FailuresPanel topics={topics} />
      </div>
      {topics.length > 0 && (
        <>
          <SinksPanel topics={topics} />
          <DownloadPanel topics={topics} />
        </>
      )}
    </>
  );
}
