import { z } from 'zod';
import { ALERT_LIMITS, ALERT_WINDOWS } from '../../../../common/limits.ts';
import { STANCES } from '../../../../common/stances.ts';
import { instant, message } from '../../../platform/http/schemas.ts';

export type WindowSize = (typeof ALERT_WINDOWS)[number];

function createParameter(name: keyof typeof ALERT_LIMITS) {
  const { min, max, defaultValue } = ALERT_LIMITS[name];
  return z.number().min(min).max(max).default(defaultValue);
}

const every = z.enum(['auto', ...ALERT_WINDOWS]).default('auto');
const stance = z.enum(STANCES);
const crossing = {
  stance,
  direction: z.enum(['above', 'below']),
  share: createParameter('share').unwrap(),
};

/** A condition applies to a whole topic or source, never to an author. */
export const condition = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('threshold'), every, ...crossing }),
  z.strictObject({ kind: z.literal('shift'), every, minChange: createParameter('minChange') }),
  z.strictObject({ kind: z.literal('volume'), every, factor: createParameter('factor') }),
  z.strictObject({ kind: z.literal('forecast'), every, ...crossing }),
  z.strictObject({ kind: z.literal('silence'), hours: createParameter('hours') }),
]);
export type Condition = z.output<typeof condition>;
export type ConditionOf<Kind extends Condition['kind']> = Extract<Condition, { kind: Kind }>;

/** `waiting`: the window has unscored posts. `learning`: the history is too short. */
const status = z.enum(['firing', 'calm', 'waiting', 'learning', 'few-posts', 'no-source']);
export type Status = z.output<typeof status>;

export const rule = z.object({
  id: z.number(),
  topicId: z.number(),
  condition,
  enabled: z.boolean(),
  /** The result and window size of the last check. Null before the first check. */
  status: status.nullable(),
  every: z.enum(ALERT_WINDOWS).nullable(),
});
export type Rule = z.output<typeof rule> & { checkedUntil: number | null };

const measured = { value: z.number(), windowMs: z.number() };
const interval = { low: z.number(), high: z.number() };

/** The measurements that triggered an alert. */
const finding = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('threshold'), ...measured, ...crossing, posts: z.number() }),
  z.object({ kind: z.literal('shift'), ...measured, stance, usual: z.number(), posts: z.number() }),
  z.object({ kind: z.literal('volume'), ...measured, usual: z.number() }),
  z.object({ kind: z.literal('forecast'), ...measured, ...crossing, ...interval }),
  z.object({ kind: z.literal('silence'), source: z.string(), windowMs: z.number() }),
]);
export type Finding = z.output<typeof finding>;

export const episode = z.object({
  topicId: z.number(),
  ruleId: z.number(),
  finding,
  text: message,
  /** The end of the first window in which the condition held. */
  startedAt: instant,
  /** Null while the alert is open. */
  endedAt: instant.nullable(),
});

export const alert = episode.extend({ id: z.number() });
export type Alert = z.input<typeof alert>;
