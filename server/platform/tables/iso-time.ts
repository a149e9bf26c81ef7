import { DAY_MS, toZonedDateTime } from '../../../common/time.ts';

function formatOffset(minutes: number): string {
  const duration = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return (minutes < 0 ? '-' : '+') + duration;
}

/** Returns a function that formats epoch milliseconds as ISO 8601 in `timeZone`. */
export function createIsoTimeFormatter(timeZone: string): (ms: number) => string {
  const getOffsetMinutes = (ms: number) =>
    Math.trunc(toZonedDateTime(ms, timeZone).offsetNanoseconds / 60e9);
  // Temporal takes twice as long as Date for each value, so offsets are cached by UTC midnight.
  const offsets = new Map<number, number>();
  const suffixes = new Map<number, string>();
  return (ms) => {
    const midnight = Math.floor(ms / DAY_MS) * DAY_MS;
    const dayStart = offsets.getOrInsertComputed(midnight, getOffsetMinutes);
    const dayEnd = offsets.getOrInsertComputed(midnight + DAY_MS, getOffsetMinutes);
    const offset = dayStart === dayEnd ? dayStart : getOffsetMinutes(ms);
    const localTime = new Date(ms + offset * 60_000).toISOString().slice(0, -5);
    return localTime + suffixes.getOrInsertComputed(offset, formatOffset);
  };
}
