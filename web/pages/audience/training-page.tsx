import { Alert, Button, Progress, Select } from 'antd';
import { type ReactNode, useState } from 'react';
import { ATTRIBUTES, MEMBERS } from '../../../common/audience.ts';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { useAction, useApi } from '../../components/api.ts';
import { UploadButton } from '../../components/form-fields.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { PageHeader, Panel, QueryBoundary } from '../../components/layout.tsx';
import { useLanguage } from '../../components/messages.ts';
import { MetricsTable } from '../../components/metrics-table.tsx';
import { useMessages } from './messages.ts';
import { useTrainingMessages } from './training-messages.ts';
import './audience.css';

type Model = ResponseBody<'GET /api/audience/training'>['models'][number];

/** Shows the accuracy and the ensemble weights for each attribute. */
function ModelPanel({ model, actions }: { model: Model; actions?: ReactNode }) {
  const messages = useTrainingMessages();
  const { facets, groups } = useMessages();
  const format = useFormatter();
  const { origin, authors, trainedAt, encoder } = model;
  return (
    <Panel
      data-testid="audience-model"
      title={model.inUse ? messages.inUse : messages.notInUse}
      description={messages.trained(
        origin,
        format.number(authors),
        format.dateTime(trainedAt),
        encoder,
      )}
      actions={actions}
    >
      <div className="columns facets">
        {ATTRIBUTES.map((attribute) => {
          const scores = model.scores[attribute];
          if (!scores) return null;
          const buildRow = (name: keyof typeof messages.rows, weight?: number) => [
            messages.rows[name],
            format.percent(scores[name], 1),
            weight?.toFixed(3),
          ];
          const classes = Object.entries(scores.classes).map(
            ([name, count]) => `${groups[name] ?? name}: ${format.number(count)}`,
          );
          return (
            <div key={attribute}>
              <h3>{facets[attribute]}</h3>
              <p className="muted small">{classes.join(' · ')}</p>
              <MetricsTable
                headings={[messages.classifier, messages.accuracy, messages.weight]}
                rows={[
                  buildRow('majority'),
                  ...MEMBERS.map((member) => buildRow(member, scores.weights[member])),
                  buildRow('ensemble'),
                ]}
              />
              {!scores.usable && <strong>{messages.unusable}</strong>}
            </div>
          );
        })}
      </div>
      <p className="muted small">{messages.crossValidated}</p>
    </Panel>
  );
}

type Training = ResponseBody<'GET /api/audience/training'>;

function TrainingInputs({ sources }: Pick<Training, 'sources'>) {
  const messages = useTrainingMessages();
  const format = useFormatter();
  const trainFromFile = useAction('POST /api/audience/training/file');
  const trainFromSource = useAction('POST /api/audience/training/source');
  const [selectedSourceId, setSelectedSourceId] = useState<number>();
  const sourceId = selectedSourceId ?? sources[0]?.id;
  return (
    <div className="columns">
      <Panel title={messages.fromFile} description={messages.fileHint}>
        <UploadButton
          loading={trainFromFile.isPending}
          onFile={(upload) => trainFromFile.mutate({ query: { name: upload.name }, upload })}
        />
      </Panel>
      <Panel title={messages.fromSource} description={messages.sourceHint}>
        {sourceId ? (
          <div className="row">
            <Select
              aria-label={messages.source}
              style={{ flex: 1, minWidth: 0 }}
              value={sourceId}
              options={sources.map(({ id, name, authors }) => ({
                value: id,
                label: messages.sourceOption(name, format.number(authors)),
              }))}
              onChange={setSelectedSourceId}
            />
            <Button
              loading={trainFromSource.isPending}
              onClick={() => trainFromSource.mutate({ body: { sourceId } })}
            >
              {messages.train}
            </Button>
          </div>
        ) : (
          <p>{messages.noSource}</p>
        )}
      </Panel>
    </div>
  );
}

function TrainingProgress({ step, share }: NonNullable<Training['running']>) {
  const messages = useTrainingMessages();
  const title = messages.steps[step];
  const cancel = useAction('DELETE /api/audience/training');
  return (
    <Panel
      title={title}
      actions={<Button onClick={() => cancel.mutate({})}>{messages.cancel}</Button>}
    >
      <Progress aria-label={title} percent={Math.floor(100 * share)} status="active" />
    </Panel>
  );
}

export default function TrainingPage() {
  const messages = useTrainingMessages();
  const language = useLanguage();
  const trainingQuery = useApi(
    'GET /api/audience/training',
    {},
    { pollIntervalMs: 1000, pollWhile: ({ running }) => Boolean(running) },
  );
  const remove = useAction('DELETE /api/audience/model');

  const deleteButton = (
    <Button danger onClick={() => remove.confirm(messages.confirmDelete, {})}>
      {messages.delete}
    </Button>
  );
  return (
    <>
      <PageHeader description={messages.description} />
      <QueryBoundary query={trainingQuery}>
        {({ running, failure, models, sources }) => (
          <>
            {failure && (
              <Alert
                type="error"
                showIcon
                title={messages.failed}
                description={failure[language]}
              />
            )}
            {running ? <TrainingProgress {...running} /> : <TrainingInputs sources={sources} />}
            {models.map((model) => (
              <ModelPanel
                key={model.trainedAt}
                model={model}
                actions={model.inUse && deleteButton}
              />
            ))}
          </>
        )}
      </QueryBoundary>
    </>
  );
}
