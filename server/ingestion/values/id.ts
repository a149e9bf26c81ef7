import { normalizeWidth, parseString, type Scalar } from './scalar.ts';

/** Requires a decimal point or a plus sign, so that Reddit ids such as 1e5432 do not match. */
const EXPONENT = /^(\d)(?:[.,](\d+)e\+?|e\+)(\d\d?)$/i;
/** An id escaped for Excel as '123 or ="123", or formatted by it as 1,234 or 123.0. */
const FORMATTED_NUMBER = /^(?:'|=")?(\d+|\d{1,3}(?:[, ]\d{3})+)(?:\.0+)?"?$/;
/** Excel shows numbers of up to 11 digits in full. */
const MAX_EXACT_DIGITS = 11;

/** Returns the id as text. An id that has lost digits stays in exponent notation. */
export function parseId(value: Scalar): string | undefined {
  if (typeof value === 'number' && value > Number.MAX_SAFE_INTEGER) return value.toExponential();
  let id = parseString(value);
  if (id === undefined || /^\w+$/.test(id)) return id;
  const number = FORMATTED_NUMBER.exec(normalizeWidth(id))?.[1];
  if (number) id = number.replace(/[, ]/g, '');
  const [, integerDigit, fractionDigits = '', exponent] = EXPONENT.exec(id) ?? [];
  if (integerDigit === undefined) return id;
  const digitCount = Number(exponent) + 1;
  const digits = integerDigit + fractionDigits;
  const isExact = digitCount <= MAX_EXACT_DIGITS || digits.length >= digitCount;
  return isExact ? digits.padEnd(digitCount, '0').slice(0, digitCount) : id;
}

export const isExponentId = (id: string) => EXPONENT.test(id);

/** Excel keeps 15 digits and replaces the rest with zeros. An exact id can end in zero too. */
export const mayBeRounded = (id: string) => /^\d{15}0+$/.test(id);

/** Bluesky and Mastodon ids are URIs that start with the author's URI. */
export const containsAuthor = (id: string) => /did:|:\/\/|^tag:/.test(id);
