import { type Format, type HeadingMap, normalizeHeading, splitHeadings } from './format.ts';
import { MEDIACRAWLER_FORMATS } from './mediacrawler.ts';
import { NON_POST_SIGNATURES, PLATFORM_FORMATS } from './platforms.ts';
import { TABLE_FORMAT, TABLE_FORMATS } from './tables.ts';
import { WEIBO_FORMATS } from './weibo.ts';
import { X_FORMATS } from './x.ts';

/** The first format whose signature matches a record is used. */
const FORMATS = [
  ...MEDIACRAWLER_FORMATS,
  ...WEIBO_FORMATS,
  ...X_FORMATS,
  ...PLATFORM_FORMATS,
  ...TABLE_FORMATS,
];

function matchesSignature(signature: string, headings: HeadingMap): boolean {
  const hasHeading = (heading: string) => headings.has(normalizeHeading(heading));
  return splitHeadings(signature).every((alternatives) => alternatives.split('|').some(hasHeading));
}

export function detectFormat(headings: HeadingMap): Format {
  return FORMATS.find((format) => matchesSignature(format.signature, headings)) ?? TABLE_FORMAT;
}

export function isNonPostRecord(headings: HeadingMap): boolean {
  return NON_POST_SIGNATURES.some((signature) => matchesSignature(signature, headings));
}

const KNOWN_HEADINGS = new Set(
  FORMATS.flatMap((format) => Object.values(format.fields).flat())
    .filter((locator) => typeof locator === 'string')
    .map(normalizeHeading),
);

export function isKnownHeading(cell: string): boolean {
  return cell.length < 60 && KNOWN_HEADINGS.has(normalizeHeading(cell));
}
