import { LIMITS } from '../../../common/file-limits.ts';
import { extractScoringText } from '../../corpus/text/scoring-text.ts';
import { getLayout, type Row, readField } from '../formats/layout.ts';
import { parseId } from '../values/id.ts';
import { type Scalar, stringifyScalar } from '../values/scalar.ts';
import { cleanText } from '../values/text.ts';

export interface TextRow {
  id?: string;
  text?: string;
  /** The text that the server would score, or '' if there is none. */
  scoringText?: string;
  target?: string;
}

/** Reads the id, text and target of a record in any known format. No date is required. */
export function readTextRow(record: Record<string, unknown>): TextRow {
  const row = { record, layout: getLayout(record) };
  const content = readContent(row);
  // A generic table's text is returned unchanged, so that users can join on it.
  const isOneCell = !row.layout.format.platform && !row.layout.getters.title;
  return {
    id: readField(row, 'id', parseId),
    text: (isOneCell ? readField(row, 'text', stringifyScalar) : undefined) ?? content?.text,
    scoringText: content?.scoringText,
    // Not `parseString`: null markers such as "none" and "Nat" are valid targets.
    target: readField(row, 'target', (value) => stringifyScalar(value).trim() || undefined),
  };
}

/** Returns undefined if `row` has no text field. An empty text is valid, as for a picture. */
export function readContent(row: Row) {
  const { getters, format } = row.layout;
  const parse = format.escapesNewlines ? parseEscapedText : parseText;
  const title = readField(row, 'title', parse) ?? '';
  const body = readField(row, 'text', parse) ?? '';
  const original = readField(row, 'original', parse);
  // Collectors often fill the title with the start of the body.
  const titledBody = body.startsWith(title) ? body : `${title}\n${body}`;
  const text = body ? titledBody : title || (original ?? '');
  if (!text && !getters.text?.some((getter) => isBlank(getter.get(row.record)))) return undefined;
  const mentions = readField(row, 'mentions', stringifyScalar)?.split(',').filter(Boolean);
  return { text, original, ...extractScoringText(text, { original, mentions }) };
}

function parseText(value: Scalar): string | undefined {
  const text = stringifyScalar(value);
  // A text over the limit is rejected later, and cleaning it would be slow.
  if (text.length > LIMITS.textCharacters) return text.toWellFormed();
  return cleanText(text) || undefined;
}

function parseEscapedText(value: Scalar): string | undefined {
  return parseText(stringifyScalar(value).replaceAll('\\n', '\n'));
}

function isBlank(value: unknown): boolean {
  return value === null || typeof value === 'string';
}
