import { use, useMemo } from 'react';
import type { Language } from '../../common/errors.ts';
import { TopicContext } from './context.ts';
import { LOCALES, useLanguage } from './messages.ts';

export const BROWSER_TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

type Timestamp = string | number;

export interface Period {
  t: string;
  /** Exclusive. */
  end: string;
}

export const isSubDaily = (granularity: string) => /[mh]$/.test(granularity);

const UNITS = [
  ['year', 365 * 86_400],
  ['month', 30 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

/** Converts `seconds` to the largest unit whose count is at least 2. */
function toLargestUnit(seconds: number) {
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= 2 * size) ?? UNITS[5];
  return { unit, count: Math.round(seconds / size) };
}

export function createFormatter(language: Language, timeZone: string) {
  const locale = LOCALES[language];
  const createDateFormat = (options: Intl.DateTimeFormatOptions) => {
    const format = new Intl.DateTimeFormat(locale, { timeZone, hourCycle: 'h23', ...options });
    return (timestamp: Timestamp) => format.format(new Date(timestamp));
  };
  const DAY = { month: 'short', day: 'numeric' } as const;
  const TIME = { hour: '2-digit', minute: '2-digit' } as const;
  const date = createDateFormat({ year: 'numeric', ...DAY });
  const dateTime = createDateFormat({ year: 'numeric', ...DAY, ...TIME });
  const month = createDateFormat({ year: 'numeric', month: 'short' });
  const time = createDateFormat(TIME);
  const day = createDateFormat(DAY);
  const dateRange = (first: Timestamp, last: Timestamp) =>
    [...new Set([date(first), date(last)])].join(' – ');
  return {
    timeZone,
    date,
    dateRange,
    dateTime,
    month,
    time,
    /** Omits the year. */
    day,
    postedAt: (post: { postedAt: string; dateOnly?: boolean }) =>
      (post.dateOnly ? date : dateTime)(post.postedAt),
    number: (value: number, digits = 0) =>
      value.toLocaleString(locale, { maximumFractionDigits: digits }),
    compact: (value: number) =>
      value.toLocaleString(language, { notation: 'compact', maximumFractionDigits: 1 }),
    /** `share` is in 0..1. */
    percent: (share: number, digits = 0) => `${(100 * share).toFixed(digits)}%`,
    /** Formats an interval of shares. */
    range: (low: number, high: number) => `${Math.round(100 * low)}–${Math.round(100 * high)}%`,
    duration(seconds: number) {
      const { unit, count } = toLargestUnit(seconds);
      return count.toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'long' });
    },
    ago(timestamp: Timestamp) {
      const { unit, count } = toLargestUnit((new Date(timestamp).getTime() - Date.now()) / 1000);
      return new Intl.RelativeTimeFormat(locale).format(count, unit);
    },
    /** Formats a period of whole days as dates, and any other with its times. */
    period({ t, end }: Period) {
      const last = Date.parse(end) - 1;
      if (time(t) === '00:00' && time(end) === '00:00') return dateRange(t, last);
      return `${dateTime(t)} – ${date(t) === date(last) ? time(end) : dateTime(end)}`;
    },
    /** Formats a bucket with the precision that `granularity` needs. */
    bucket({ t, end }: Period, granularity: string) {
      if (isSubDaily(granularity)) return `${dateTime(t)}–${time(end)}`;
      if (granularity === '1mo') return month(t);
      return granularity === '1d' ? date(t) : `${date(t)} – ${date(Date.parse(end) - 1)}`;
    },
    /** Formats the start of a bucket as an axis label. */
    tick(t: Timestamp, granularity: string) {
      if (isSubDaily(granularity)) return `${day(t)} ${time(t)}`;
      return granularity === '1mo' ? month(t) : day(t);
    },
  };
}
export type Formatter = ReturnType<typeof createFormatter>;

/** `timeZone` defaults to that of the page's topic, or else the browser's. */
export function useFormatter(timeZone?: string): Formatter {
  const language = useLanguage();
  const topic = use(TopicContext);
  const zone = timeZone ?? topic?.timeZone ?? BROWSER_TIME_ZONE;
  return useMemo(() => createFormatter(language, zone), [language, zone]);
}
