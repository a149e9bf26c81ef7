import type { LocalizedMessage } from '../../../common/errors.ts';
import { DAY_MS, getCanonicalTimeZone, toZonedDateTime } from '../../../common/time.ts';
import type { DateOrder } from '../../corpus/sources/mapping.ts';
import { parseTimestamp } from './parse-timestamp.ts';
import { type Scalar, stringifyScalar } from './scalar.ts';

interface ParsedTime {
  epochMs: number;
  hasClock: boolean;
  /** Whether the wall-clock time is 00:00. */
  isMidnight: boolean;
  /** The zone in which it was parsed. Undefined for UTC, which does not indicate a location. */
  zone?: string;
}

export type TimeResult = ParsedTime | LocalizedMessage;

const MIN_TIME = Date.UTC(1990, 0, 1);
const REASONS = {
  invalid: { en: 'is not a date that can be read', zh: '无法识别' },
  ambiguous: {
    en: 'could have the day or the month first. Choose the date order (--date-order dmy or mdy)',
    zh: '无法判断日和月的先后，请选择日期顺序（--date-order dmy 或 mdy）',
  },
  tooEarly: { en: 'is before 1990', zh: '早于 1990 年' },
  tooLate: { en: 'is more than a year ahead', zh: '比现在晚一年以上' },
};

/** Parses any common time format, or returns an error. `zone` applies if `value` has no offset. */
export function parseTime(value: Scalar, zone: string, order?: DateOrder): TimeResult {
  const timestamp = parseTimestamp(value, order);
  if (typeof timestamp !== 'object') return describeInvalidTime(value, timestamp ?? 'invalid');
  const { wallTime, offset, hasClock } = timestamp;
  if (wallTime < MIN_TIME) return describeInvalidTime(value, 'tooEarly');
  if (wallTime > Date.now() + 366 * DAY_MS) return describeInvalidTime(value, 'tooLate');
  const sourceZone = offset === undefined ? zone : findZoneByOffset(offset);
  return {
    epochMs: offset === undefined ? convertWallTime(zone, wallTime) : wallTime - offset * 60_000,
    hasClock,
    isMidnight: wallTime % DAY_MS === 0,
    zone: sourceZone === 'UTC' ? undefined : sourceZone,
  };
}

function describeInvalidTime(value: Scalar, reason: keyof typeof REASONS): LocalizedMessage {
  const excerpt = stringifyScalar(value).trim().slice(0, 40).toWellFormed();
  const { en, zh } = REASONS[reason];
  return { en: `The time “${excerpt}” ${en}.`, zh: `时间“${excerpt}”${zh}。` };
}

/** A Temporal conversion per row is too slow, so offsets are cached by zone and epoch day. */
const offsetCache = new Map<string, Map<number, number>>();

function getOffsetMs(zone: string, day: number): number {
  return offsetCache
    .getOrInsertComputed(zone, () => new Map())
    .getOrInsertComputed(day, () => toZonedDateTime(day * DAY_MS, zone).offsetNanoseconds / 1e6);
}

/** Returns the instant at which the clocks of `zone` show `wallTime`. */
function convertWallTime(zone: string, wallTime: number): number {
  const day = Math.floor(wallTime / DAY_MS);
  const offsetMs = getOffsetMs(zone, day - 1);
  if (offsetMs === getOffsetMs(zone, day + 2)) return wallTime - offsetMs;
  // East of UTC, a repeated hour means the later instant. Stored content ids depend on this rule.
  const disambiguation = offsetMs > 0 ? 'later' : 'compatible';
  const plainTime = toZonedDateTime(wallTime, 'UTC').toPlainDateTime();
  return plainTime.toZonedDateTime(getCanonicalTimeZone(zone), { disambiguation })
    .epochMilliseconds;
}

const ZONES_BY_OFFSET: Record<number, string> = {
  0: 'UTC',
  210: 'Asia/Tehran',
  270: 'Asia/Kabul',
  330: 'Asia/Kolkata',
  345: 'Asia/Kathmandu',
  390: 'Asia/Yangon',
  480: 'Asia/Shanghai',
  570: 'Australia/Darwin',
};

/** Returns a zone whose offset is `minutes` all year. */
function findZoneByOffset(minutes: number): string | undefined {
  const hours = minutes / 60;
  const namedZone = ZONES_BY_OFFSET[minutes];
  if (namedZone || !Number.isInteger(hours) || hours < -12 || hours > 14) return namedZone;
  // The sign of an Etc zone is the inverse of the ISO 8601 sign.
  return `Etc/GMT${hours > 0 ? '-' : '+'}${Math.abs(hours)}`;
}
