import { LRUCache } from 'lru-cache';
import { MAPPED_FIELDS, type Mapping } from '../../corpus/sources/mapping.ts';
import { type Scalar, toScalar } from '../values/scalar.ts';
import { isImpersonalHeading } from './columns.ts';
import { detectFormat, isNonPostRecord } from './detect-format.ts';
import { type Field, type Format, normalizeHeading } from './format.ts';
import { createGetter, type Getter } from './getters.ts';

/** The format and field locations of all records that have the same headings. */
export interface Layout {
  format: Format;
  getters: Partial<Record<Field, Getter[]>>;
  /** The headings of the extra columns to retain. */
  columns: string[];
  /** The record is a profile, a count or a notice. */
  isNonPost: boolean;
}

const MAX_COLUMNS = 20;
const EMPTY_MAPPING: Mapping = {};
const layoutCaches = new WeakMap<Mapping, LRUCache<string, Layout>>();
let last: { headings: string[]; mapping: Mapping; layout: Layout } | undefined;

/** The format is detected per record, because one collection can mix several collectors. */
export function getLayout(record: Record<string, unknown>, mapping = EMPTY_MAPPING): Layout {
  const headings = Object.keys(record);
  const isUnchanged = (heading: string, index: number) => heading === headings[index];
  const hasSameWidth = last?.headings.length === headings.length;
  if (last?.mapping === mapping && hasSameWidth && last.headings.every(isUnchanged)) {
    return last.layout;
  }
  const cache = layoutCaches.getOrInsertComputed(mapping, createLayoutCache);
  const key = headings.join('\n');
  const layout = cache.get(key) ?? buildLayout(headings, mapping);
  cache.set(key, layout);
  last = { headings, mapping, layout };
  return layout;
}

function createLayoutCache(): LRUCache<string, Layout> {
  return new LRUCache({ max: 500, maxSize: 2e6, sizeCalculation: (_, key) => key.length + 1 });
}

function buildLayout(rawHeadings: string[], mapping: Mapping): Layout {
  const headings = new Map(rawHeadings.toReversed().map((name) => [normalizeHeading(name), name]));
  const format = detectFormat(headings);
  const getters: Layout['getters'] = {};
  for (const [field, locators] of Object.entries(format.fields)) {
    const matches = [locators].flat().flatMap((locator) => createGetter(locator, headings) ?? []);
    if (matches.length) getters[field as Field] = matches;
  }
  // In a generic table, "comment" beside "text" is an extra column, not a fallback for the text.
  if (!format.platform) getters.text &&= getters.text.slice(0, 1);
  for (const field of MAPPED_FIELDS) {
    const heading = mapping[field];
    const mappedGetter = heading ? createGetter(heading, headings) : undefined;
    if (heading !== null && !mappedGetter) continue;
    getters[field] = mappedGetter && [mappedGetter];
    if (field === 'author') getters.authorDigest = undefined;
    if (field === 'author' && !mappedGetter) getters.authorName = undefined;
  }
  // The `target` and `commentOn` columns are retained, because topic rules can select by them.
  const { target, commentOn, ...otherGetters } = getters;
  const usedGetters = Object.values(otherGetters).flat();
  const listedHeadings = format.columns?.map(normalizeHeading);
  const columns = rawHeadings
    .filter((name) => !usedGetters.some((getter) => getter?.heading === name))
    .filter((name) => listedHeadings?.includes(normalizeHeading(name)) ?? isImpersonalHeading(name))
    .slice(0, MAX_COLUMNS);
  const isNonPost = !getters.text && !getters.title && isNonPostRecord(headings);
  return { format, getters, columns, isNonPost };
}

export interface Row {
  layout: Layout;
  record: Record<string, unknown>;
  fileName?: string;
}

/** Returns the first value of `field` for which `parse` does not return undefined. */
export function readField<Value>(
  { layout, record, fileName }: Row,
  field: Field,
  parse: (value: Scalar) => Value | undefined,
): Value | undefined {
  const getters = layout.getters[field];
  if (!getters) return undefined;
  for (const getter of getters) {
    const value = toScalar(getter.get(record, fileName));
    const parsed = value === undefined ? undefined : parse(value);
    if (parsed !== undefined) return parsed;
  }
  return undefined;
}
