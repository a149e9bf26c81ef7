import type { DateOrder } from '../../corpus/sources/mapping.ts';
import { type Row, readField } from '../formats/layout.ts';
import { mayBeRounded, parseId } from '../values/id.ts';
import { parseTimestamp } from '../values/parse-timestamp.ts';
import { parseString } from '../values/scalar.ts';
import { type PostOptions, readPostedAt } from './map-record.ts';

/** Properties inferred from many rows, stored in `imports.habits`. Undefined means unknown. */
export interface FormatHints {
  /** Inferred from an unambiguous date, such as 31/01/2024. */
  dateOrder?: DateOrder;
  /** False while every time is midnight, which is how many tools write a date without a time. */
  hasClocks?: boolean;
  /** A spreadsheet has replaced the last digits of long ids with zeros. */
  roundsIds?: boolean;
}

/** The probability that 8 exact ids all end in zero is 1e-8. */
const MIN_ROUNDED_ID_COUNT = 8;

export function inferFormatHints(rows: Row[], { mapping, hints: previous = {} }: PostOptions) {
  const dateOrder = mapping?.dateOrder ?? previous.dateOrder ?? inferDateOrder(rows);
  const hasClock = (row: Row) => {
    const time = readPostedAt(row, 'UTC', dateOrder);
    return 'epochMs' in time && !time.isMidnight;
  };
  const hasClocks = previous.hasClocks || rows.some(hasClock);
  return { dateOrder, hasClocks, roundsIds: previous.roundsIds ?? detectRoundedIds(rows) };
}

function inferDateOrder(rows: Row[]): DateOrder | undefined {
  const votes = { dmy: 0, mdy: 0 };
  for (const row of rows) {
    const text = readField(row, 'postedAt', parseString) ?? '';
    const time = /^\d\d?\D/.test(text) ? parseTimestamp(text) : undefined;
    if (typeof time === 'object' && time.inferredDateOrder) votes[time.inferredDateOrder]++;
  }
  // If both orders occur, or neither does, ambiguous dates remain ambiguous.
  if (votes.dmy > 0 === votes.mdy > 0) return undefined;
  return votes.dmy ? 'dmy' : 'mdy';
}

function detectRoundedIds(rows: Row[]): boolean | undefined {
  const rowByRoundedId = new Map<string, Row>();
  const differingFields = new Set<'text' | 'author'>();
  let hasExactIds = false;
  for (const row of rows) {
    const id = readField(row, 'id', parseId);
    if (id === undefined || !/^\d{16,}$/.test(id)) continue;
    if (!mayBeRounded(id)) {
      hasExactIds = true;
      continue;
    }
    const other = rowByRoundedId.get(id) ?? row;
    rowByRoundedId.set(id, row);
    for (const field of ['text', 'author'] as const) {
      if (readField(row, field, parseString) !== readField(other, field, parseString))
        differingFields.add(field);
    }
  }
  // If exact ids exist, a different text with the same id and author is more likely an edit.
  if (hasExactIds) return differingFields.size === 2;
  return differingFields.size > 0 || rowByRoundedId.size >= MIN_ROUNDED_ID_COUNT || undefined;
}
