import { Button } from 'antd';
import { MIN_LABELS_TO_ADAPT, MIN_LABELS_TO_CORRECT } from '../../../common/limits.ts';
import { STANCES } from '../../../common/stances.ts';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { UnsampledNote } from '../../components/analysis/share-summary.tsx';
import { useAction, useApi } from '../../components/api.ts';
import { useTopic } from '../../components/context.ts';
import { useFormatter } from '../../components/formatter.ts';
import { Panel, QueryBoundary } from '../../components/layout.tsx';
import { MetricsTable } from '../../components/metrics-table.tsx';
import { StanceTag } from '../../components/stance.tsx';
import { useMessages } from './messages.ts';

export type Review = ResponseBody<'GET /api/topics/:id/review'>;

/** Shows the corrected shares and the model's accuracy, both estimated from the sample. */
export function MetricsPanels({ review }: { review: Review }) {
  const messages = useMessages();
  const format = useFormatter();
  const params = { id: useTopic().id };
  const corrected = useApi('GET /api/topics/:id/corrected/overall', { params });
  return (
    <QueryBoundary query={corrected}>
      {({ labels, accuracy, overall }) => (
        <>
          <Panel title={messages.shares} data-testid="corrected">
            {overall ? (
              <MetricsTable
                headings={[messages.stance, messages.corrected, messages.interval]}
                rows={STANCES.map((stance) => [
                  <StanceTag key={stance} stance={stance} />,
                  format.percent(overall.shares[stance], 1),
                  format.range(overall.interval.low[stance], overall.interval.high[stance]),
                ])}
              />
            ) : (
              <p className="muted">
                {messages.unchecked(Math.max(1, MIN_LABELS_TO_CORRECT - labels))}
              </p>
            )}
            <p className="small">
              <UnsampledNote share={overall?.unsampled} />
            </p>
          </Panel>
          {accuracy && (
            <Panel
              title={messages.accuracy(format.percent(accuracy.share))}
              description={messages.accuracyRange(
                format.range(accuracy.low, accuracy.high),
                format.number(labels),
              )}
            >
              <MetricsTable
                headings={[
                  messages.confusion,
                  ...STANCES.map((stance) => messages.stances[stance]),
                ]}
                rows={STANCES.map((actual) => [
                  <StanceTag key={actual} stance={actual} />,
                  ...STANCES.map((predicted) => format.number(review.confusion[actual][predicted])),
                ])}
              />
            </Panel>
          )}
        </>
      )}
    </QueryBoundary>
  );
}

export function AdapterPanel({ review: { adapter, sample } }: { review: Review }) {
  const messages = useMessages();
  const format = useFormatter();
  const params = { id: useTopic().id };
  const train = useAction('POST /api/topics/:id/adapter');
  const resultText = adapter?.adopted
    ? messages.adopted(format.number(adapter.labels))
    : messages.rejected;
  return (
    <Panel
      data-testid="adapter"
      title={messages.adapter}
      actions={
        sample.labelled >= MIN_LABELS_TO_ADAPT && (
          <Button size="small" loading={train.isPending} onClick={() => train.mutate({ params })}>
            {messages.train}
          </Button>
        )
      }
    >
      <p className="muted">{adapter ? resultText : messages.adapterPending(MIN_LABELS_TO_ADAPT)}</p>
      {adapter && (
        <MetricsTable
          headings={[messages.crossValidated, messages.metrics.accuracy, messages.metrics.macroF1]}
          rows={(['model', 'adapter'] as const).map((classifier) => [
            messages.classifiers[classifier],
            format.percent(adapter[classifier].accuracy),
            format.percent(adapter[classifier].macroF1),
          ])}
        />
      )}
    </Panel>
  );
}
