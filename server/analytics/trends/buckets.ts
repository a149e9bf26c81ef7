/** Buckets follow a time zone's clock and calendar, so a day may have 23 or 25 hours. */

import { AppError } from '../../../common/errors.ts';
import { DAY_MS, HOUR_MS, toZonedDateTime } from '../../../common/time.ts';

export const MAX_BUCKETS = 5000;

const UNIT_MS = { m: 60_000, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS, mo: 30 * DAY_MS };

const TOO_MANY_BUCKETS = {
  en: `That is more than ${MAX_BUCKETS} buckets. Choose a shorter range or a coarser granularity.`,
  zh: `时间段超过 ${MAX_BUCKETS} 个，请缩短时间范围或选择更粗的粒度。`,
};

export interface BucketInterval {
  count: number;
  unit: keyof typeof UNIT_MS;
  /** The nominal length, which ignores offset transitions and the lengths of months. */
  ms: number;
}

/** `granularity` must satisfy `isGranularity`. */
export function parseGranularity(granularity: string): BucketInterval {
  const count = Number.parseInt(granularity, 10);
  const unit = granularity.replace(/^\d+/, '') as BucketInterval['unit'];
  return { count, unit, ms: count * UNIT_MS[unit] };
}

/** Accepts 10m, 6h, 1d, 1w, 1mo and the like. Minutes must divide an hour, and hours a day. */
export function isGranularity(text: string): boolean {
  if (!/^[1-9]\d?(m|h|d|w|mo)$/.test(text)) return false;
  const { count, unit } = parseGranularity(text);
  return unit === 'm' ? count >= 10 && 60 % count === 0 : unit !== 'h' || 24 % count === 0;
}

export const isSubDaily = (interval: BucketInterval): boolean => interval.ms < DAY_MS;

function floorWallClock(wallMs: number, { count, unit, ms }: BucketInterval): number {
  if (unit === 'mo') {
    const date = new Date(wallMs);
    const months = date.getUTCFullYear() * 12 + date.getUTCMonth();
    return Date.UTC(0, months - (months % count) - 1900 * 12);
  }
  // Weeks start on Monday, and 1970-01-01 was a Thursday.
  const originMs = unit === 'w' ? -3 * DAY_MS : 0;
  return wallMs - ((wallMs - originMs) % ms);
}

/** Returns the start of the bucket that contains `time`. */
export function getBucketStart(time: number, interval: BucketInterval, zone: string): number {
  const { offsetNanoseconds, timeZoneId } = toZonedDateTime(time, zone);
  const wallMs = time + offsetNanoseconds / 1e6;
  // Up to 1h, buckets use the offset at `time`, so a repeated hour has separate buckets.
  if (interval.ms <= HOUR_MS) return time - (wallMs % interval.ms);
  const wallStart = toZonedDateTime(floorWallClock(wallMs, interval), 'UTC').toPlainDateTime();
  return wallStart.toZonedDateTime(timeZoneId).epochMilliseconds;
}

export function getNextBucketStart(start: number, interval: BucketInterval, zone: string): number {
  let next = start;
  for (let stride = interval.ms; next <= start; stride += Math.min(interval.ms, DAY_MS) / 2) {
    next = getBucketStart(start + stride, interval, zone);
  }
  // `stride` can skip a short bucket: February, or one that an offset transition shortened.
  const previous = getBucketStart(next - 1, interval, zone);
  return previous > start ? previous : next;
}

/** Returns the exclusive end of the bucket that contains `time`. */
export function getBucketEnd(time: number, interval: BucketInterval, zone: string): number {
  return getNextBucketStart(getBucketStart(time, interval, zone), interval, zone);
}

/** Returns the n + 1 edges of the n buckets that cover the range from `from` up to `to`. */
export function computeBucketEdges(
  from: number,
  to: number,
  interval: BucketInterval,
  zone: string,
): number[] {
  if ((to - from) / interval.ms > MAX_BUCKETS) {
    throw new AppError(TOO_MANY_BUCKETS, { field: 'every' });
  }
  let edge = getBucketStart(from, interval, zone);
  const edges = [edge];
  while (edge < to) {
    // Zone lookups are slow. Over a day from any transition, buckets have their nominal length.
    const transition = toZonedDateTime(edge - DAY_MS, zone).getTimeZoneTransition('next');
    const uniformUntil = (transition?.epochMilliseconds ?? Number.POSITIVE_INFINITY) - DAY_MS;
    do {
      const isUniform = interval.unit !== 'mo' && edge + interval.ms < uniformUntil;
      edge = isUniform ? edge + interval.ms : getNextBucketStart(edge, interval, zone);
      edges.push(edge);
    } while (edge < Math.min(to, uniformUntil));
  }
  return edges;
}

/** Returns the start `t` and the `end` of the bucket at `index`. */
export function getBucketBounds(edges: number[], index: number) {
  return { t: edges[index] as number, end: edges[index + 1] as number };
}
