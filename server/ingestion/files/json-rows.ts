import { getErrorMessage } from '../../../common/errors.ts';
import { LIMIT_MESSAGES, LIMITS } from '../../../common/file-limits.ts';
import { unpackRecords } from '../formats/unpack.ts';
import { isRecord } from '../values/scalar.ts';
import type { RecordRow } from './record-row.ts';

/** Blank lines, comments, and Markdown code fences pasted from a chat or a README. */
export const IGNORED_LINE = /^\s*($|\/\/|#|```)/;
const NOT_AN_OBJECT = { en: 'The row is not a JSON object.', zh: '该行不是 JSON 对象。' };
const LONG_NUMBER = /[:,[]\s*-?\d{16}/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*|NaN|-?Infinity|,(?=\s*[}\]])/g;

function normalizeJsonToken(token: string): string {
  if (/^-?\d{16,}$/.test(token)) return `"${token}"`;
  if (token === ',') return ' ';
  return /^(NaN|-?Infinity)$/.test(token) ? 'null' : token;
}

/**
 * Like `JSON.parse`, but returns long integers as strings to preserve their digits, and accepts
 * Python's NaN and trailing commas.
 */
export function parseJson(text: string): unknown {
  try {
    if (!LONG_NUMBER.test(text)) return JSON.parse(text);
  } catch {
    // Any other syntax error is thrown again below.
  }
  return JSON.parse(text.replace(TOKEN, normalizeJsonToken));
}

function isDeeperThan(maxDepth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (maxDepth === 0) return true;
  for (const child of Object.values(value)) if (isDeeperThan(maxDepth - 1, child)) return true;
  return false;
}

/** Returns the records in one JSON value: an object, an array of objects, or an API page. */
export function parseJsonRows(raw: string, line: number): RecordRow[] {
  if (raw.length > LIMITS.rowCharacters) return [{ line, problem: LIMIT_MESSAGES.rowCharacters }];
  let value: unknown;
  try {
    value = parseJson(raw);
  } catch (error) {
    // JSON.parse quotes the text around the error, which may contain personal data.
    const { en: message } = getErrorMessage(error);
    const detail = message.replace(/, (\.\.\.)?".*/s, '').toWellFormed();
    const problem = {
      en: `The row is not valid JSON (${detail}).`,
      zh: `该行不是有效的 JSON（${detail}）。`,
    };
    return [{ line, problem, raw }];
  }
  if (isDeeperThan(LIMITS.nesting, value)) return [{ line, problem: LIMIT_MESSAGES.nesting }];
  const values: unknown[] = Array.isArray(value) ? value : [value];
  if (!values.every(isRecord)) return [{ line, problem: NOT_AN_OBJECT, raw }];
  const records = isRecord(value) ? unpackRecords(value) : values.flatMap(unpackRecords);
  return records.map((record) => {
    const isTooWide = Object.keys(record).length > LIMITS.columns;
    return isTooWide ? { line, problem: LIMIT_MESSAGES.columns } : { line, record };
  });
}

/** With `growing`, an unterminated last line that does not parse is omitted until the next read. */
export async function* readJsonLines(
  texts: AsyncIterable<string>,
  growing = false,
): AsyncGenerator<RecordRow[]> {
  let line = 0;
  let partialLine = '';
  let isTooLong = false;

  function parseLine(text: string): RecordRow[] {
    line++;
    if (isTooLong) {
      isTooLong = false;
      return [{ line, problem: LIMIT_MESSAGES.rowCharacters }];
    }
    return IGNORED_LINE.test(text) ? [] : parseJsonRows(text.trim().replace(/,$/, ''), line);
  }

  let endsWithCarriageReturn = false;
  for await (const text of texts) {
    // A chunk can end between the CR and the LF of a line break.
    const lines = text.slice(endsWithCarriageReturn && text[0] === '\n' ? 1 : 0).split(/\r\n?|\n/);
    endsWithCarriageReturn = text.endsWith('\r');
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop() ?? '';
    yield lines.flatMap(parseLine);
    if (partialLine.length > LIMITS.rowCharacters) [isTooLong, partialLine] = [true, ''];
  }
  yield parseLine(partialLine).filter((row) => !growing || 'record' in row);
}
