import type { LocalizedMessage } from './errors.ts';

export const STANCES = ['favor', 'neutral', 'against'] as const;
export type Stance = (typeof STANCES)[number];

/** A number for each stance: probabilities, counts or shares. */
export type PerStance = Record<Stance, number>;

export const STANCE_SCORE: PerStance = { favor: 1, neutral: 0, against: -1 };

export function mapStances<Value>(value: (stance: Stance) => Value): Record<Stance, Value> {
  return { favor: value('favor'), neutral: value('neutral'), against: value('against') };
}

export const sumStanceCounts = (values: PerStance): number =>
  values.favor + values.neutral + values.against;

export function getTopStance(probabilities: PerStance): Stance {
  return STANCES.reduce((best, next) => (probabilities[next] > probabilities[best] ? next : best));
}

export const STANCE_LABELS: Record<Stance | 'mixed', LocalizedMessage> = {
  favor: { en: 'Favor', zh: '支持' },
  neutral: { en: 'Neutral', zh: '中立' },
  against: { en: 'Against', zh: '反对' },
  mixed: { en: 'Mixed', zh: '不一' },
};

/** Blue, grey and orange are distinguishable with common colour blindness, in both themes. */
export const STANCE_COLORS = { favor: '#2a7fd4', neutral: '#8b929c', against: '#e06c1b' };
