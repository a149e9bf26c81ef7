import type { Stance } from '../../../common/stances.ts';
import type { ResponseBody } from '../../../server/app/api-types.ts';

export type Dynamics = ResponseBody<'GET /api/topics/:id/dynamics'>;
export type Simulation = NonNullable<Dynamics['simulation']>;

/** About a third of the scale, on a histogram bin edge so that lines and bars share colours. */
const NEUTRAL_THRESHOLD = 0.36;

export function classifyOpinion(opinion: number): Stance {
  if (Math.abs(opinion) < NEUTRAL_THRESHOLD) return 'neutral';
  return opinion > 0 ? 'favor' : 'against';
}

const OPINION_FORMAT = new Intl.NumberFormat('en', {
  signDisplay: 'exceptZero',
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});

export const formatOpinion = (opinion: number): string =>
  OPINION_FORMAT.format(opinion).replace('-', '−');
