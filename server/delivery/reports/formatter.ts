import type { Language } from '../../../common/errors.ts';
import { STANCE_LABELS, type Stance } from '../../../common/stances.ts';
import { toZonedDateTime } from '../../../common/time.ts';
import { maskMentions } from '../../platform/tables/mask-mentions.ts';
import { ENGLISH } from './messages-en.ts';
import { CHINESE } from './messages-zh.ts';

const MESSAGES = { en: ENGLISH, zh: CHINESE };
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

/** Formats a report's values in `language`, with times in `timeZone`. */
export function createReportFormatter(language: Language, timeZone: string, showMentions = false) {
  function day(ms: number): string {
    const { month, day } = toZonedDateTime(ms, timeZone);
    return language === 'zh' ? `${month}月${day}日` : `${day} ${MONTHS[month - 1]}`;
  }
  function date(ms: number): string {
    const { year } = toZonedDateTime(ms, timeZone);
    return language === 'zh' ? `${year}年${day(ms)}` : `${day(ms)} ${year}`;
  }
  const time = (ms: number) => toZonedDateTime(ms, timeZone).toPlainTime().toString().slice(0, 5);
  const dateTime = (ms: number) => `${date(ms)} ${time(ms)}`;
  const dates = (first: number, last: number) => [...new Set([first, last].map(date))].join(' – ');
  const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
  return {
    language,
    showMentions,
    messages: MESSAGES[language],
    date,
    time,
    dateTime,
    dates,
    percent,
    day,
    period({ t, end }: { t: number; end: number }) {
      if (time(t) === '00:00' && time(end) === '00:00') return dates(t, end - 1);
      return `${dateTime(t)} – ${date(t) === date(end - 1) ? time(end) : dateTime(end)}`;
    },
    number: (value: number) => value.toLocaleString('en'),
    range: (low: number, high: number) => `${percent(low)}–${percent(high)}`,
    /** The magnitude of a share change, in percentage points. */
    points: (change: number) => Math.abs(100 * change).toFixed(1),
    stance: (stance: Stance) => STANCE_LABELS[stance][language],
    quote: (text: string) => (showMentions ? text : maskMentions(text)),
  };
}

export type ReportFormatter = ReturnType<typeof createReportFormatter>;
