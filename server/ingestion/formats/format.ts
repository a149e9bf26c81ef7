import { normalizeWidth } from '../values/scalar.ts';

/**
 * The location of a value. A string is a heading or a dotted path; a step into an array selects the
 * item with that `type`. With `match`, the value must match, and the last group is used.
 */
export type Locator =
  | string
  | { path: string; match: RegExp }
  | { fileName: RegExp }
  | { prefix: string; paths: string[] };

export type Field =
  | 'id'
  /** The id that replies refer to, if it is unique only on one server. */
  | 'localId'
  | 'platform'
  /** The kind of the post or, for a comment, of the post that it belongs to. */
  | 'postKind'
  | 'title'
  | 'text'
  | 'target'
  | 'mentions'
  | 'postedAt'
  /** The time of day, if it has a separate column. */
  | 'clock'
  | 'collectedAt'
  | 'author'
  /** MediaCrawler's hash of the author's id. */
  | 'authorDigest'
  | 'authorName'
  | 'url'
  /** The parent's id, if the parent is of the same kind. */
  | 'replyTo'
  /** The id of the post that a comment belongs to. */
  | 'commentOn'
  | 'repostOf'
  | 'original'
  | 'isOriginal'
  | 'isRepost'
  | 'likes'
  | 'reposts'
  | 'comments'
  | 'region'
  | 'verified'
  | 'followers'
  | 'gender'
  /** The record is a post only if this field has a value. */
  | 'onlyIf'
  | 'skipIf';

/** If a field has several locators, the first that yields a valid value is used. */
export type Fields = Partial<Record<Field, Locator | Locator[]>>;

export interface Format {
  name: string;
  /** The headings that a record must have, separated by spaces. `a|b` accepts either. */
  signature: string;
  /** Undefined for generic tables, whose ids and extra columns have no known meaning. */
  platform?: string;
  /** Set if the ids are not in the id space of the platform's posts, as for `comment`. */
  kind?: string;
  /** The zone of times without an offset. It overrides the source's zone. */
  zone?: string;
  /** The zone to use if neither `zone` nor the source's zone is set. */
  defaultZone?: string;
  /** Line breaks are escaped as `\n`. */
  escapesNewlines?: boolean;
  fields: Fields;
  /** The extra columns to retain. Defaults to all with an impersonal heading. */
  columns?: string[];
}

/** Maps each normalized heading to the heading as the record has it. */
export type HeadingMap = ReadonlyMap<string, string>;

export const CHINA_ZONE = 'Asia/Shanghai';

export const splitHeadings = (...lines: string[]) => lines.join(' ').split(' ').filter(Boolean);

/** Removes differences in letter case, character width, spacing and separators. */
export function normalizeHeading(heading: string): string {
  return normalizeWidth(heading)
    .toLowerCase()
    .replace(/(?<!^)[\s_-]+|^\s+/g, '');
}
