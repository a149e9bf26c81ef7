import { CheckCircleFilled, ExclamationCircleFilled, LoadingOutlined } from '@ant-design/icons';
import { type Messages, useMessages } from './messages.ts';
import type { Forecast } from './points.ts';

type OutcomeKind = keyof Messages['outcome'];

const ICONS = {
  updated: CheckCircleFilled,
  timeout: ExclamationCircleFilled,
  'no-data': ExclamationCircleFilled,
  working: LoadingOutlined,
};

/** A forecast that lacks history still counts as `updated`, since the curves are valid. */
export function getOutcomeKind(
  forecast: Forecast | undefined,
  hasExplicitStart: boolean,
): OutcomeKind {
  if (!forecast) return 'working';
  if (forecast.outcome === 'timeout') return 'timeout';
  const isStartOutOfRange =
    forecast.outcome === 'no-data' && hasExplicitStart && !forecast.provisional;
  return isStartOutOfRange ? 'no-data' : 'updated';
}

export function OutcomeStatus({ kind }: { kind: OutcomeKind }) {
  const Icon = ICONS[kind];
  return (
    <span className="outcome" role="status" data-testid="outcome" data-outcome={kind}>
      <Icon aria-hidden />
      {useMessages().outcome[kind]}
    </span>
  );
}
