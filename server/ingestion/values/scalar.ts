import type { Post } from '../../corpus/posts/post.ts';

export type Scalar = string | number | boolean | Date;

/** The MongoDB Extended JSON keys that mongoexport writes. */
const BSON_KEYS = ['$date', '$oid', '$numberLong', '$numberInt', '$numberDouble', '$numberDecimal'];

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Converts a JSON, spreadsheet or BSON value to a scalar, if it is one. */
export function toScalar(value: unknown): Scalar | undefined {
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (typeof value === 'bigint') return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? undefined : value;
  if (!isRecord(value)) return undefined;
  if ('_bsontype' in value && !Object.hasOwn(value, '_bsontype')) return String(value);
  const wrapper = BSON_KEYS.find((name) => name in value);
  return wrapper && toScalar(value[wrapper]);
}

export function stringifyScalar(value: Scalar): string {
  return value instanceof Date ? value.toISOString() : String(value);
}

const NOT_ASCII = /[^ -~]/;
/** The markers that Python, pandas, databases and spreadsheets write for a missing value. */
const NULL_MARKER = /^(|-|none|null|nan|nat|n\/a|undefined|\\N|#n\/a|#\w+(\/0)?[!?])$/i;

/** Normalization is quadratic in consecutive combining marks, so at most 30 are retained. */
export function normalizeUnicode(text: string, form = 'NFC'): string {
  const truncated = text.toWellFormed().replace(/(\p{M}{30})\p{M}+/gu, '$1');
  return truncated.normalize(form);
}

/** Returns `value` as trimmed text, or undefined for a null marker. */
export function parseString(value: Scalar): string | undefined {
  let text = stringifyScalar(value);
  if (NOT_ASCII.test(text)) text = normalizeUnicode(text.replaceAll('\0', ''));
  text = text.trim();
  return NULL_MARKER.test(text) ? undefined : text;
}

/** Converts full-width digits and punctuation, and no-break spaces, to ASCII. */
export function normalizeWidth(text: string): string {
  return NOT_ASCII.test(text) ? normalizeUnicode(text, 'NFKC') : text;
}

const REGION_PREFIX = /^(发布于|来自|IP属地[:：]?)\s*/;

/** Returns a region name such as 广东, without the collector's prefix. */
export function parseRegion(value: Scalar): string | undefined {
  const region = parseString(value)?.replace(REGION_PREFIX, '');
  // A column named "ip" may contain IP addresses instead.
  const isRegionName = region && region.length <= 30 && !/[\d:@]|^(未知|其他)$/.test(region);
  return isRegionName ? region : undefined;
}

export function parseFlag(value: Scalar): boolean | undefined {
  const text = String(value).trim();
  if (/^(true|1|yes|y|是|[蓝黄红金]V)$/i.test(text)) return true;
  return /^(false|0|no|n|否|普通用户)$/i.test(text) ? false : undefined;
}

export function parseGender(value: Scalar): Post['declaredGender'] {
  const text = String(value).trim();
  if (/^(f|female|woman|女性?)$/i.test(text)) return 'female';
  return /^(m|male|man|男性?)$/i.test(text) ? 'male' : undefined;
}
