import { MAPPED_FIELDS, type Mapping, mappingSchema } from '../corpus/sources/mapping.ts';
import type { ImportCounts } from '../ingestion/imports/import-records.ts';
import { timeZone } from '../platform/http/schemas.ts';

export interface ReadOptions {
  tz?: string;
  map?: string[];
  dateOrder?: string;
}

export function parseReadOptions({ tz, map = [], dateOrder }: ReadOptions) {
  if (tz !== undefined && !timeZone.safeParse(tz).success) {
    throw new Error(`“${tz}” is not a time zone. Name one such as Asia/Shanghai.`);
  }
  const columns = map.map((pair) => {
    const [, field, column] = /^(\w+)=(.{0,200})$/.exec(pair) ?? [];
    if (MAPPED_FIELDS.some((name) => name === field)) return [field, column || null];
    throw new Error(`--map takes FIELD=COLUMN, where FIELD is one of ${MAPPED_FIELDS.join(', ')}.`);
  });
  const mapping: Mapping = mappingSchema.parse({ ...Object.fromEntries(columns), dateOrder });
  return { timeZone: tz, mapping: map.length || dateOrder ? mapping : undefined };
}

export function formatImportCounts(counts: ImportCounts): string {
  const parts = (['new', 'duplicate', 'skipped', 'rejected'] as const).map(
    (outcome) => `${counts[outcome].toLocaleString('en')} ${outcome}`,
  );
  return `${counts.read.toLocaleString('en')} read: ${parts.join(', ')}.`;
}
