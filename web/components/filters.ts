/** Filters are stored in the URL's search parameters, under their API names. */

import { useMemo } from 'react';
import { useSearchParams } from 'react-router';
import { formatRequestPath, toSearchParams } from '../../common/api-client.ts';
import type { TrendQuery } from '../../server/analytics/trends/schema.ts';
import { toSelectOptions } from './controls.tsx';
import type { Period } from './formatter.ts';

export type Filters = TrendQuery & { topic?: number };

/** Maps each filter bar field to the search parameters that it sets. */
export const FIELD_KEYS = {
  /** Read through `useTopic`, so that the result of `useFilters` is a valid API query. */
  topic: [],
  /** An optional topic. Unset means all topics. */
  anyTopic: ['topic'],
  start: ['start'],
  every: ['every'],
  dates: ['from', 'to'],
  collected: ['collectedFrom', 'collectedTo'],
  sources: ['sources'],
  text: ['text'],
  stance: ['stance'],
  status: ['status'],
  confidence: ['minConfidence', 'maxConfidence'],
  author: ['author'],
  countBy: ['countBy'],
  distinct: ['distinct'],
  reposts: ['reposts'],
} as const satisfies Record<string, (keyof Filters)[]>;
export type FilterField = keyof typeof FIELD_KEYS;

/** The fields of the pages that compare shares. */
export const SHARE_FIELDS = [
  'topic',
  'dates',
  'every',
  'sources',
  'text',
  'countBy',
  'distinct',
  'reposts',
] as const;

const PRESERVED_PARAMS = [
  'topic',
  'from',
  'to',
  'every',
  'sources',
  'countBy',
  'distinct',
  'reposts',
];

const isTrue = (text: string) => text === 'true';
const PARSERS: Partial<Record<keyof Filters, (text: string) => unknown>> = {
  topic: Number,
  sources: (text) => text.split(',').map(Number),
  minConfidence: Number,
  maxConfidence: Number,
  distinct: isTrue,
  reposts: isTrue,
};

export type SearchParamChanges = Record<
  string,
  string | number | boolean | number[] | null | undefined
>;

export const getFilterKeys = (fields: readonly FilterField[]): (keyof Filters)[] =>
  fields.flatMap((field) => FIELD_KEYS[field]);

/** Parses the parameters of `fields` only, so that a page never applies a hidden filter. */
export function useFilters(fields: readonly FilterField[]): Filters {
  const [search] = useSearchParams();
  return useMemo(() => {
    const entries = getFilterKeys(fields).flatMap((key) => {
      const text = search.get(key);
      return text ? [[key, PARSERS[key]?.(text) ?? text]] : [];
    });
    return Object.fromEntries(entries);
  }, [search, fields]);
}

/** Returns a function that sets search parameters, and removes those that are null or undefined. */
export function useUpdateSearchParams() {
  const [, setSearch] = useSearchParams();
  return (changes: SearchParamChanges, { replace = false } = {}) => {
    const current = Object.fromEntries(new URLSearchParams(location.search));
    setSearch(toSearchParams({ ...current, ...changes }), { replace });
  };
}

/** Unlike `useBuildLink`, it keeps none of the current filters. */
export const buildUrl = (path: string, query: SearchParamChanges) =>
  formatRequestPath(path, { query });

/** Returns a function that builds links to analysis pages and keeps `PRESERVED_PARAMS`. */
export function useBuildLink() {
  const entries = [...useSearchParams()[0]].filter(([name]) => PRESERVED_PARAMS.includes(name));
  return (path: string, changes: SearchParamChanges = {}) =>
    buildUrl(path, { ...Object.fromEntries(entries), ...changes });
}

export const toDateFilter = ({ t, end }: Period) => ({ from: t, to: end });

/** Binds the search parameter `name`, a key of `labels`, to the props of a select control. */
export function useEnumParam<Key extends string>(
  name: string,
  labels: Record<Key, string>,
  defaultValue: NoInfer<Key>,
) {
  const paramValue = useSearchParams()[0].get(name) ?? '';
  const updateSearchParams = useUpdateSearchParams();
  return {
    value: Object.hasOwn(labels, paramValue) ? (paramValue as Key) : defaultValue,
    options: toSelectOptions(labels),
    onChange: (value: Key) =>
      updateSearchParams({ [name]: value === defaultValue ? undefined : value }),
  };
}
