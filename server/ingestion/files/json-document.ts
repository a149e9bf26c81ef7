import { LIMIT_MESSAGES, LIMITS } from '../../../common/file-limits.ts';
import { LIST_NAMES } from '../formats/unpack.ts';
import { IGNORED_LINE, parseJsonRows } from './json-rows.ts';
import { countLineBreaks, createParseError, type RecordRow } from './record-row.ts';

const BETWEEN_RECORDS = /[\s,[]*/y;
const STRING_OR_BRACKET = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[{}[\]]/g;
const OTHER_VALUE = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|(?:\/\/|#|```)[^\r\n]*|[^\r\n{,\]]+/y;
const LIST_START = new RegExp(`"(${LIST_NAMES.join('|')})"\\s*:\\s*\\[`);
const TRUNCATED = { en: 'The file ends in the middle of this row.', zh: '文件在该行中途结束。' };

/**
 * Reads a JSON array or concatenated objects. Each record is parsed separately, so an invalid one
 * is rejected alone, with its line number. A wrapper longer than `LIMITS.rowCharacters`, such as
 * `{"user": {...}, "weibo": [...]}`, is read one list item at a time.
 */
export async function* readJsonDocument(
  texts: AsyncIterable<string>,
  growing = false,
): AsyncGenerator<RecordRow[]> {
  let pending = '';
  let line = 1;
  /** The text of the open wrapper up to the `[` of its list, or '' outside a wrapper. */
  let wrapper = '';
  let isWrapperEnd = false;

  function consume(length: number): string {
    const consumed = pending.slice(0, length);
    pending = pending.slice(length);
    line += countLineBreaks(consumed);
    return consumed;
  }

  function* parseCompleteRows(isLast: boolean): Generator<RecordRow> {
    while (true) {
      const separatorLength = measureMatch(BETWEEN_RECORDS, pending);
      if (separatorLength === pending.length && !isLast && separatorLength < 1000) return;
      if (consume(separatorLength).split('[').length > LIMITS.nesting)
        throw createParseError(line, LIMIT_MESSAGES.nesting);
      if (!pending) return;
      if (pending[0] === ']') {
        consume(1);
        // The wrapper's properties after the list are scanned as an object, and discarded.
        if (wrapper) [pending, wrapper, isWrapperEnd] = [`{${pending}`, '', true];
        continue;
      }
      const isObject = pending[0] === '{';
      const length = isObject ? measureObject(pending, line) : measureMatch(OTHER_VALUE, pending);
      if (length === undefined || (!isObject && length === pending.length && !isLast)) {
        if (pending.length <= LIMITS.rowCharacters) return;
        openWrapper();
        continue;
      }
      const startLine = line;
      const text = consume(length);
      if (isWrapperEnd) isWrapperEnd = false;
      else if (wrapper) yield* parseJsonRows(`${wrapper}${text}]}`, startLine);
      else if (!IGNORED_LINE.test(text)) yield* parseJsonRows(text, startLine);
    }
  }

  function openWrapper(): void {
    const list = wrapper ? null : LIST_START.exec(pending.slice(0, 100_000));
    if (list) wrapper = consume(list.index + list[0].length);
    if (!list || measureObject(`${wrapper}]}`, line) === undefined) {
      throw createParseError(line, LIMIT_MESSAGES.rowCharacters);
    }
  }

  // An incomplete record is rescanned from its start, so wait until `pending` has doubled.
  let scannedLength = 0;
  for await (const text of texts) {
    pending += text;
    if (pending.length < Math.min(2 * scannedLength, LIMITS.rowCharacters)) continue;
    yield [...parseCompleteRows(false)];
    scannedLength = pending.length;
  }
  yield [...parseCompleteRows(true)];
  if (pending && !growing) yield [{ line, problem: TRUNCATED, raw: pending }];
}

function measureMatch(pattern: RegExp, text: string): number {
  pattern.lastIndex = 0;
  return pattern.exec(text)?.[0].length ?? 0;
}

/** Returns the length of the object that starts `text`, or undefined if it is incomplete. */
function measureObject(text: string, line: number): number | undefined {
  let depth = 0;
  STRING_OR_BRACKET.lastIndex = 0;
  for (let token = STRING_OR_BRACKET.exec(text); token; token = STRING_OR_BRACKET.exec(text)) {
    if (depth > 0 && token[0] === '{' && startsNewRecord(text, token.index)) return token.index;
    if (token[0] === '{' || token[0] === '[') depth++;
    else if (token[0] === '}' || token[0] === ']') depth--;
    if (depth === 0) return STRING_OR_BRACKET.lastIndex;
    if (depth > LIMITS.nesting) throw createParseError(line, LIMIT_MESSAGES.nesting);
  }
  return undefined;
}

/** A collector that was interrupted inside a record starts the next one on a new line. */
function startsNewRecord(text: string, index: number): boolean {
  return text[index - 1] === '\n' && !/[[,:]\s*$/.test(text.slice(Math.max(0, index - 20), index));
}
