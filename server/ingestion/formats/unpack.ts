import { isRecord } from '../values/scalar.ts';
import { getLayout } from './layout.ts';

type Item = Record<string, unknown>;

/** The keys under which APIs and exports put their array of records. */
export const LIST_NAMES = [
  ...['data', 'weibo', 'posts', 'tweets', 'statuses', 'comments', 'reviews'],
  ...['items', 'records', 'RECORDS', 'results', 'rows', 'list'],
];

/** Returns the records inside an API page or a list wrapper, or else `record` itself. */
export function unpackRecords(record: Item): Item[] {
  const name = Object.keys(record).find(
    (key) => typeof record[key] === 'object' && record[key] && LIST_NAMES.includes(key),
  );
  if (name === undefined) return [record];
  const { getters, format } = getLayout(record);
  // An API wrapper often has its own `message`, such as "ok", which is not a post's text.
  const hasText = getters.text?.some(
    ({ heading }) => typeof record[heading] === 'string' && heading !== 'message',
  );
  if (format.platform || hasText) return [record];
  const items = [record[name]].flat();
  if (items.length === 0 || !items.every(isRecord)) return [record];
  if (name === 'weibo') return items.map((item) => ({ user: record.user, ...item }));
  const isXApiPage = record.includes || record.__twarc || items.some((item) => item.author_id);
  return name === 'data' && isXApiPage ? joinIncludes(items, record) : items.flatMap(unpackRecords);
}

/** Joins the authors and referenced tweets in `page.includes` to `tweets`, as twarc does. */
function joinIncludes(tweets: Item[], page: Item): Item[] {
  const includes = isRecord(page.includes) ? page.includes : {};
  const users = indexById(includes.users);
  const referenced = indexById(includes.tweets);
  return tweets.map((tweet) => ({
    author: users.get(tweet.author_id),
    __twarc: page.__twarc,
    ...tweet,
    referenced_tweets: filterRecords(tweet.referenced_tweets).map((reference) => ({
      ...referenced.get(reference.id),
      ...reference,
    })),
  }));
}

function filterRecords(list: unknown): Item[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

function indexById(list: unknown): Map<unknown, Item> {
  return new Map(filterRecords(list).map((item) => [item.id, item]));
}
