import { z } from 'zod';
import { AppError } from '../../../common/errors.ts';
import { MAX_HISTORY } from '../../../common/forecast.ts';
import { mapStances, type PerStance } from '../../../common/stances.ts';
import { DAY_MS, HOUR_MS } from '../../../common/time.ts';
import { createLocalizedIssue } from '../../platform/http/schemas.ts';

/** `unitMs` is the mean length in the Gregorian calendar. */
const UNITS = {
  m: { unit: 'minutes', unitMs: 60_000 },
  h: { unit: 'hours', unitMs: HOUR_MS },
  d: { unit: 'days', unitMs: DAY_MS },
  w: { unit: 'weeks', unitMs: 7 * DAY_MS },
  mo: { unit: 'months', unitMs: (365.2425 / 12) * DAY_MS },
  y: { unit: 'years', unitMs: 365.2425 * DAY_MS },
};
const STEP_PATTERN = /^([1-9]\d{0,2})(m|h|d|w|mo|y)$/;
const TIME_PATTERN = /^(\d{4}[\dW-]*)(?:T([\d:.,]+)(Z|[+-][\d:]+)?(?:\[.+\])?)?$/i;

const INVALID_STEP = createLocalizedIssue({
  en: 'Give a step such as 10m, 2h, 1d, 1w or 1mo.',
  zh: '请填写步长，例如 10m、2h、1d、1w 或 1mo。',
});
const INVALID_TIME = createLocalizedIssue({
  en: 'Give a time such as 2024-05-01 or 2024-05-01T08:00:00+08:00.',
  zh: '请填写时间，例如 2024-05-01 或 2024-05-01T08:00:00+08:00。',
});

function parseStep(text: string) {
  const [, count, symbol] = STEP_PATTERN.exec(text) ?? [];
  return { count: Number(count), ...UNITS[symbol as keyof typeof UNITS] };
}

/** Temporal rejects the ISO 8601 forms 2024, 2024-05, 2024-W18-3 and 2024-122. */
function parseDate(text: string): Temporal.PlainDate {
  const [, year, month = '01', week, weekday = 1, ordinal] =
    /^(\d{4})(?:-?(?:(\d\d)|W(\d\d)(?:-?([1-7]))?|(\d{3})))?$/.exec(text) ?? [];
  if (!year) return Temporal.PlainDate.from(text);
  if (!week && !ordinal) return Temporal.PlainDate.from(`${year}-${month}-01`);
  // January 4 is always in week 1.
  const january4 = Temporal.PlainDate.from(`${year}-01-04`);
  const days = week ? 7 * (+week - 1) + +weekday - january4.dayOfWeek : Number(ordinal) - 4;
  const date = january4.add({ days });
  if (week ? date.weekOfYear === +week : date.year === +year) return date;
  throw new RangeError(`${text} is outside the year ${year}.`);
}

/** `suffix` is the offset as written, or undefined for a date without a time. */
function parseTime(text: string, context: z.RefinementCtx) {
  const [, date = '', clock, offset = ''] = TIME_PATTERN.exec(text) ?? [];
  try {
    const isEndOfDay = /^24[0:.]*$/.test(clock ?? '');
    const dateTime = parseDate(date)
      .add({ days: +isEndOfDay })
      .toPlainDateTime(clock && !isEndOfDay ? `T${clock}` : undefined)
      .toZonedDateTime(/^[+-]/.test(offset) ? offset : 'UTC');
    return { text, dateTime, ms: dateTime.epochMilliseconds, suffix: clock && offset };
  } catch {
    context.addIssue({ code: 'custom', ...INVALID_TIME });
    return z.NEVER;
  }
}

const count = z.number().min(0).max(1e15);
const point = z.object({ t: z.string().transform(parseTime), ...mapStances(() => count) });

export const series = z.object({
  name: z.string(),
  step: z
    .string()
    .refine((text) => STEP_PATTERN.test(text), INVALID_STEP)
    .transform(parseStep),
  points: z.array(point).transform((points) => points.toSorted((a, b) => a.t.ms - b.t.ms)),
});
type Series = z.output<typeof series>;

/** Returns the last `MAX_HISTORY` consecutive buckets, with zero counts for missing points. */
export function buildHistory({ points, step }: Series): PerStance[] {
  const history: PerStance[] = [];
  for (const [index, { t, ...counts }] of points.entries()) {
    const previous = points[index - 1]?.t;
    // Rounded, because months, and days with an offset transition, vary in length.
    const stepCount = previous ? Math.round((t.ms - previous.ms) / (step.count * step.unitMs)) : 1;
    if (stepCount < 1) {
      const message = {
        en: `${previous?.text} and ${t.text} are less than a step apart.`,
        zh: `${previous?.text} 与 ${t.text} 的间隔不足一个步长。`,
      };
      throw new AppError(message, { field: 'points' });
    }
    if (stepCount > MAX_HISTORY) history.length = 0;
    else history.push(...Array<PerStance>(stepCount - 1).fill(mapStances(() => 0)));
    history.push(counts);
    history.splice(0, history.length - MAX_HISTORY);
  }
  return history;
}

/** Returns the time `stepCount` steps after the last point, in that point's format and offset. */
export function formatForecastTime({ points, step }: Series, stepCount: number): string {
  const { dateTime, suffix } = (points.at(-1) as z.output<typeof point>).t;
  const time = dateTime.toPlainDateTime().add({ [step.unit]: step.count * stepCount });
  const isWholeDays = step.unitMs >= DAY_MS || (step.count * step.unitMs) % DAY_MS === 0;
  return suffix === undefined && isWholeDays ? `${time.toPlainDate()}` : `${time}${suffix ?? ''}`;
}
