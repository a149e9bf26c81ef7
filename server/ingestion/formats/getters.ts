import { isRecord, toScalar } from '../values/scalar.ts';
import { type HeadingMap, type Locator, normalizeHeading } from './format.ts';

/** A locator, resolved against one set of headings. */
export interface Getter {
  /** The path as the records spell it. Empty for a file name or a composed value. */
  path: string;
  heading: string;
  get(record: Record<string, unknown>, fileName?: string): unknown;
}

/** Returns undefined if `headings` lacks the column that `locator` refers to. */
export function createGetter(locator: Locator, headings: HeadingMap): Getter | undefined {
  if (typeof locator === 'string') return createPathGetter(locator, headings);
  if ('fileName' in locator) {
    return { path: '', heading: '', get: (_, name = '') => locator.fileName.exec(name)?.[1] };
  }
  if ('paths' in locator) {
    const parts = locator.paths.map((path) => createPathGetter(path, headings));
    const get: Getter['get'] = (record) => {
      const values = parts.map((part) => toScalar(part?.get(record)));
      return values.includes(undefined) ? undefined : locator.prefix + values.join('/');
    };
    return { path: '', heading: '', get };
  }
  const pathGetter = createPathGetter(locator.path, headings);
  const get: Getter['get'] = (record) =>
    locator.match.exec(String(toScalar(pathGetter?.get(record)) ?? ''))?.at(-1);
  return pathGetter && { ...pathGetter, get };
}

function createPathGetter(path: string, headings: HeadingMap): Getter | undefined {
  const flat = headings.get(normalizeHeading(path));
  if (flat !== undefined) return { path: flat, heading: flat, get: (record) => record[flat] };
  const [first = '', ...steps] = path.split('.');
  const heading = headings.get(normalizeHeading(first));
  if (heading === undefined) return undefined;
  const get: Getter['get'] = (record) => steps.reduce(getChild, record[heading]);
  return { path: [heading, ...steps].join('.'), heading, get };
}

function getChild(value: unknown, step: string): unknown {
  if (Array.isArray(value)) return value.find((item) => isRecord(item) && item.type === step);
  return isRecord(value) && Object.hasOwn(value, step) ? value[step] : undefined;
}
