/** A calendar day can be shorter or longer: buckets use the time zone. */
export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const canonicalIds = new Map<string, string>();

/** A stored `timeZone` may be an alias, such as CST or PST, that Intl accepts but Temporal rejects. */
export function getCanonicalTimeZone(timeZone: string): string {
  return canonicalIds.getOrInsertComputed(
    timeZone,
    () => new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone,
  );
}

export function toZonedDateTime(epochMs: number, timeZone: string): Temporal.ZonedDateTime {
  const instant = Temporal.Instant.fromEpochMilliseconds(Math.floor(epochMs));
  return instant.toZonedDateTimeISO(getCanonicalTimeZone(timeZone));
}

export function isValidTimeZone(timeZone: string): boolean {
  try {
    return Boolean(toZonedDateTime(0, timeZone));
  } catch {
    return false;
  }
}
