import { DAY_MS } from '../../../common/time.ts';
import type { DateOrder } from '../../corpus/sources/mapping.ts';
import { normalizeWidth, type Scalar } from './scalar.ts';

/** A parsed time, before a zone is applied. */
export interface Timestamp {
  /** The wall-clock time, in epoch milliseconds as if it were UTC. */
  wallTime: number;
  /** Minutes east of UTC, if the value specifies an offset. */
  offset?: number;
  hasClock: boolean;
  /** Set for a date such as 31/01/2024, which is valid in only one order. */
  inferredDateOrder?: DateOrder;
}

type TimestampResult = Timestamp | 'ambiguous' | undefined;
type Parts = Partial<Record<string, string>>;

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
/** Offsets in hours. CST is omitted because it denotes both China and Chicago. */
const ZONE_NAMES: Record<string, number> = {
  ...{ z: 0, utc: 0, gmt: 0, cet: 1, cest: 2, hkt: 8, jst: 9 },
  ...{ edt: -4, est: -5, cdt: -5, mdt: -6, mst: -7, pdt: -7, pst: -8 },
};

const WEEKDAY = String.raw`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?`;
const MONTH = String.raw`(?<monthName>${MONTHS.join('|')})[a-z]{0,6}\.?`;
const ORDINAL = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|\.)?`;
const YEAR = String.raw`(?<year>\d{4}|\d\d)`;
const CLOCK =
  '(?<period>[上下中]午|凌晨|早上|晚上)? ?' +
  String.raw`(?<hour>\d\d?)(?:[:时点](?:(?<minute>\d\d?)分?|(?<![:])))` +
  String.raw`(?:(?::|(?<=分))(?<second>\d\d?)(?:[.,](?<fraction>\d{1,9}))?秒?)?` +
  String.raw`(?: ?(?<meridiem>[ap])\.?m\.?)?`;
const ZONE =
  `(?: ?(?<zoneName>${Object.keys(ZONE_NAMES).join('|')}))?` +
  String.raw`(?: ?(?<sign>[+-])(?<zoneHour>\d\d?)(?::?(?<zoneMinute>\d\d))?(?: utc)?)?`;
const ZONE_COMMENT = String.raw`(?: ?\([^()]*\)|\[[\w/+-]+\])?`;
const OPTIONAL_CLOCK = `(?:(?:t|,? |, ?| at |_|(?<=[日号]))${CLOCK}${ZONE}${ZONE_COMMENT})?`;

const TIMESTAMP_PATTERNS = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)${OPTIONAL_CLOCK}`,
  String.raw`${YEAR} ?年 ?(?<month>\d\d?) ?月 ?(?<day>\d\d?) ?[日号]?(?: ?(?:星期|周).)?${OPTIONAL_CLOCK}`,
  String.raw`(?<first>\d\d?)(?<separator>[-/.])(?<next>\d\d?)\k<separator>${YEAR}${OPTIONAL_CLOCK}`,
  `${WEEKDAY}${ORDINAL}[ -]${MONTH},?[ -]${YEAR}${OPTIONAL_CLOCK}`,
  `${WEEKDAY}${MONTH} ${ORDINAL},? ${YEAR}${OPTIONAL_CLOCK}`,
  String.raw`${WEEKDAY}${MONTH} ${ORDINAL} ${CLOCK}${ZONE} (?<year>\d{4})`,
  String.raw`(?<year>199\d|20\d\d)(?<month>\d\d)(?<day>\d\d)` +
    String.raw`(?:[t _]?(?<hour>\d\d):?(?<minute>\d\d)(?::?(?<second>\d\d))?${ZONE})?`,
].map((pattern) => new RegExp(`^${pattern}$`));

const NUMBER = /^\d+(\.\d+)?(e\+?\d+)?$/;
/** Excel saves an epoch time as 1.70964E+12, which is wrong by hours. */
const ROUNDED_EPOCH = /^\d(\.\d{1,5})?e\+(0?[89]|1\d)$/;
const SPREADSHEET_DAYS_BEFORE_1970 = 25_569;

/** Returns `ambiguous` for a date such as 03/05/2024 if `order` is undefined. */
export function parseTimestamp(value: Scalar, order?: DateOrder): TimestampResult {
  if (value instanceof Date) return { wallTime: value.getTime(), offset: 0, hasClock: true };
  if (typeof value === 'number' && value > 1e8 && value < 1e11) return parseNumericTimestamp(value);
  const rawText = String(value);
  if (rawText.length > 100) return undefined;
  const text = normalizeWidth(rawText).trim().toLowerCase().replace(/\s\s+/g, ' ');
  for (const pattern of TIMESTAMP_PATTERNS) {
    const parts = pattern.exec(text)?.groups;
    if (parts) return parts.separator ? resolveDateOrder(parts, order) : buildTimestamp(parts);
  }
  if (NUMBER.test(text) && !ROUNDED_EPOCH.test(text)) return parseNumericTimestamp(Number(text));
}

/** Converts a spreadsheet's serial date to a wall time, rounded to the second. */
export function convertSerialDate(days: number): number {
  return Math.round((days - SPREADSHEET_DAYS_BEFORE_1970) * 86_400) * 1000;
}

/** For plausible years, the magnitude distinguishes serial dates and each epoch unit. */
function parseNumericTimestamp(number: number): Timestamp {
  if (number < 100_000) return { wallTime: convertSerialDate(number), hasClock: number % 1 !== 0 };
  let wallTime = number < 1e11 ? Math.round(number * 1000) : number;
  for (let step = 0; step < 2 && wallTime >= 1e14; step++) wallTime /= 1000;
  return { wallTime: Math.floor(wallTime), offset: 0, hasClock: true };
}

function resolveDateOrder(parts: Parts, order?: DateOrder): TimestampResult {
  const dmy = buildTimestamp({ ...parts, day: parts.first, month: parts.next });
  const mdy = buildTimestamp({ ...parts, month: parts.first, day: parts.next });
  if (order) return order === 'dmy' ? dmy : mdy;
  // Dates with dots are always day-first.
  if (dmy && mdy)
    return dmy.wallTime === mdy.wallTime || parts.separator === '.' ? dmy : 'ambiguous';
  if (dmy) return { ...dmy, inferredDateOrder: 'dmy' };
  return mdy && { ...mdy, inferredDateOrder: 'mdy' };
}

function buildTimestamp(parts: Parts): Timestamp | undefined {
  let year = Number(parts.year);
  if (parts.year?.length === 2) year += year < 70 ? 2000 : 1900;
  const month = parts.monthName ? MONTHS.indexOf(parts.monthName) : Number(parts.month) - 1;
  const day = Number(parts.day);
  // Date.UTC would convert the year 0024 to 1924, and 30 February to a day in March.
  const midnight = Date.UTC(Math.max(year, 100), month, day);
  if (month < 0 || month > 11 || new Date(midnight).getUTCDate() !== day) return undefined;
  if (parts.hour === undefined) return { wallTime: midnight, hasClock: false };

  const hour = parseHour(parts);
  const minute = Number(parts.minute ?? 0);
  const second = Number(parts.second ?? 0);
  const offset = parseOffset(parts);
  const ms = Number((parts.fraction ?? '').slice(0, 3).padEnd(3, '0'));
  const clock = ((hour * 60 + minute) * 60 + second) * 1000 + ms;
  const isValid = clock <= DAY_MS && minute < 60 && second <= 60;
  if (!isValid || Math.abs(offset ?? 0) > 14 * 60) return undefined;
  return { wallTime: midnight + clock, offset, hasClock: true };
}

function parseHour({ hour: rawText, meridiem, period }: Parts): number {
  const hour = Number(rawText);
  if (hour > 12) return hour;
  if (period === '晚上' && hour === 12) return 24;
  if (period === '中午') return hour < 10 ? hour + 12 : hour;
  if (meridiem === 'p' || period === '下午' || period === '晚上') return (hour % 12) + 12;
  return meridiem || period ? hour % 12 : hour;
}

function parseOffset({ zoneName, sign, zoneHour, zoneMinute }: Parts): number | undefined {
  if (!sign) return zoneName ? (ZONE_NAMES[zoneName] ?? 0) * 60 : undefined;
  const minutes = Number(zoneHour) * 60 + Number(zoneMinute ?? 0);
  return sign === '-' ? -minutes : minutes;
}
