import { normalizeWidth, type Scalar } from './scalar.ts';

const UNITS: Record<string, number> = {
  '': 1,
  k: 1e3,
  千: 1e3,
  w: 1e4,
  万: 1e4,
  萬: 1e4,
  m: 1e6,
  亿: 1e8,
  億: 1e8,
  b: 1e9,
};

const COUNT = /^(-?\d[\d.,' ]*?(?:e[+-]?\d+)?) ?([k千w万萬m亿億b]?)\+?$/;
/** A count is an integer, so in 1.234 the mark before three digits is a thousands separator. */
const GROUPED = /^(-?[1-9]\d{0,2}([.,' ])\d{3}(?:\2\d{3})*|-?\d{1,2}(?:,\d\d)+,\d{3})([.,]0+)?$/;
const MAX_COUNT = 1e12;

/** Parses 1200, 1,200, 1.2k, 1.2万 and 10+. Returns undefined, never 0, for anything else. */
export function parseCount(value: Scalar): number | undefined {
  const count = typeof value === 'string' ? parseCountText(value) : value;
  if (typeof count !== 'number' || !(Math.abs(count) <= MAX_COUNT)) return undefined;
  return Math.round(count) || 0;
}

function parseCountText(text: string): number | undefined {
  if (text.length > 40) return undefined;
  if (/^\d+$/.test(text)) return Number(text);
  const [, digits, unit = ''] = COUNT.exec(normalizeWidth(text).trim().toLowerCase()) ?? [];
  if (digits === undefined) return undefined;
  // Before a unit, a point is a decimal point: 1.234万 is 12,340.
  const grouped = unit && digits.includes('.') ? undefined : GROUPED.exec(digits)?.[1];
  const number = grouped ? grouped.replace(/[.,' ]/g, '') : digits.replace(',', '.');
  return Number(number) * (UNITS[unit] ?? 1);
}
