import { UploadOutlined } from '@ant-design/icons';
import { useMutation } from '@tanstack/react-query';
import { Alert, Button, Checkbox, Modal, Segmented } from 'antd';
import { useState } from 'react';
import {
  api,
  buildRequestPath,
  refreshQueries,
  useAction,
  useApi,
  useErrorText,
} from '../../components/api.ts';
import { useTopic } from '../../components/context.ts';
import { ExportButton } from '../../components/exports/export-buttons.tsx';
import { FilterBar } from '../../components/filter-bar/filter-bar.tsx';
import { useEnumParam } from '../../components/filters.ts';
import { UploadButton } from '../../components/form-fields.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { PageHeader, Panel, QueryBoundary } from '../../components/layout.tsx';
import { Freshness } from '../../components/topic-notices.tsx';
import { useMessages } from './messages.ts';
import { AdapterPanel, MetricsPanels, type Review } from './metrics-panels.tsx';
import { CorrectionQueue, SampleQueue } from './queues.tsx';
import './review.css';

function ImportDialog({ onClose }: { onClose(): void }) {
  const messages = useMessages();
  const format = useFormatter();
  const getErrorText = useErrorText();
  const params = { id: useTopic().id };
  const [random, setRandom] = useState(false);
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: (upload: File) =>
      api('POST /api/topics/:id/labels/import', { params, query: { random }, upload }),
    onSuccess: () => void refreshQueries(),
  });
  const counts = Object.entries(data ?? {}).filter(([, count]) => count);
  return (
    <Modal
      open
      title={messages.import}
      onCancel={onClose}
      footer={<Button onClick={onClose}>{messages.close}</Button>}
    >
      <div className="stack">
        <p>{messages.importHint}</p>
        <Checkbox checked={random} onChange={({ target }) => setRandom(target.checked)}>
          {messages.isRandom}
        </Checkbox>
        <UploadButton loading={isPending} onFile={mutate} />
        {error && <Alert type="error" showIcon title={getErrorText(error)} />}
        {data && (
          <Alert
            type={data.sample + data.corrections ? 'success' : 'warning'}
            showIcon
            title={counts.map(([name, count]) => (
              <p key={name}>
                {messages.imported[name as keyof typeof data]}: {format.number(count)}
              </p>
            ))}
          />
        )}
      </div>
    </Modal>
  );
}

const FIELDS = ['topic'] as const;

function EarlierLabels({ target, labels }: Review['earlier'][number]) {
  const messages = useMessages();
  const format = useFormatter();
  const params = { id: useTopic().id };
  const carryOverLabels = useAction('POST /api/topics/:id/labels/carry');
  return (
    <Alert
      className="notice"
      type="info"
      title={messages.earlier(format.number(labels), target)}
      action={
        <Button
          size="small"
          loading={carryOverLabels.isPending}
          onClick={() => carryOverLabels.mutate({ params, body: { target } })}
        >
          {messages.carryOver}
        </Button>
      }
    />
  );
}

function LabellingPanel({ review: { sample, corrections } }: { review: Review }) {
  const messages = useMessages();
  const format = useFormatter();
  const mode = useEnumParam('mode', messages.modes, 'sample');
  return (
    <Panel className="stack">
      <div className="heading">
        <Segmented {...mode} aria-label={messages.mode} />
        <span className="muted" data-testid="progress">
          {mode.value === 'correction'
            ? messages.corrections(format.number(corrections))
            : sample.drawn > 0 &&
              messages.labelled(format.number(sample.labelled), format.number(sample.drawn))}
        </span>
      </div>
      {mode.value === 'sample' ? <SampleQueue drawn={sample.drawn} /> : <CorrectionQueue />}
    </Panel>
  );
}

export default function ReviewPage() {
  const messages = useMessages();
  const topic = useTopic();
  const input = { params: { id: topic.id } };
  const reviewQuery = useApi('GET /api/topics/:id/review', input);
  const [isImporting, setImporting] = useState(false);
  const exportPaths = {
    [messages.labels]: buildRequestPath('GET /api/topics/:id/labels/export', input),
    [messages.unlabelled]: buildRequestPath('GET /api/topics/:id/sample/export', input),
    [messages.correctedTrend]: buildRequestPath('GET /api/topics/:id/corrected/export', input),
  };
  return (
    <>
      <PageHeader
        description={
          <>
            {messages.description} <Freshness />
          </>
        }
        actions={
          <>
            <Button icon={<UploadOutlined aria-hidden />} onClick={() => setImporting(true)}>
              {messages.import}
            </Button>
            <ExportButton path={exportPaths} hasPosts />
          </>
        }
      />
      <FilterBar fields={FIELDS} />
      <QueryBoundary key={`${topic.id} ${topic.target}`} query={reviewQuery}>
        {(review) => (
          <>
            {review.earlier.map((earlier) => (
              <EarlierLabels key={earlier.target} {...earlier} />
            ))}
            <div className="stack split review">
              <LabellingPanel review={review} />
              <div className="stack">
                <MetricsPanels review={review} />
                <AdapterPanel review={review} />
              </div>
            </div>
          </>
        )}
      </QueryBoundary>
      {isImporting && <ImportDialog onClose={() => setImporting(false)} />}
    </>
  );
}
