import type { LocalizedMessage } from '../../../common/errors.ts';
import { LIMIT_MESSAGES, LIMITS } from '../../../common/file-limits.ts';
import type { Post } from '../../corpus/posts/post.ts';
import type { DateOrder, Mapping } from '../../corpus/sources/mapping.ts';
import type { Source } from '../../corpus/sources/sources.ts';
import { extractImpersonalColumns } from '../formats/columns.ts';
import { getLayout, type Row, readField } from '../formats/layout.ts';
import { parseCount } from '../values/count.ts';
import { pseudonymizeAuthor, pseudonymizeDigest } from '../values/pseudonym.ts';
import { parseFlag, parseGender, parseRegion, parseString, type Scalar } from '../values/scalar.ts';
import { parseTime, type TimeResult } from '../values/time.ts';
import type { FormatHints } from './format-hints.ts';
import { computePostIdentity } from './post-identity.ts';
import { readContent } from './text-row.ts';

export interface PostOptions {
  pseudonymKey: Buffer;
  /** The source's zone, for times without an offset. */
  timeZone?: string;
  mapping?: Mapping;
  /** Whether to retain public display names and post URLs. */
  keepNames?: boolean;
  hints?: FormatHints;
  /** The scope of ids that are not globally unique, such as row numbers. */
  sourceId?: number;
  /** The source is one collection or stream, so even the id 7 always denotes the same post. */
  idsAreUnique?: boolean;
  fileName?: string;
}

type MappingResult =
  | { post: Post; format: string }
  /** The record is not a public post, but a profile, a like or a direct message. */
  | { skipped: true }
  | { problem: LocalizedMessage; author?: string; postedAt?: number };

const NO_TEXT: LocalizedMessage = { en: 'The row has no text.', zh: '该行没有正文。' };

const PLATFORM_ALIASES = new Map(
  Object.entries({
    ...{ twitter: 'x', 推特: 'x', 微博: 'weibo', 新浪微博: 'weibo', 小红书: 'xhs', 抖音: 'douyin' },
    ...{ 快手: 'kuaishou', b站: 'bilibili', 哔哩哔哩: 'bilibili', 知乎: 'zhihu', 贴吧: 'tieba' },
  }),
);

/** Maps a record of any format to a post. */
export function mapRecord(record: Record<string, unknown>, options: PostOptions): MappingResult {
  const layout = getLayout(record, options.mapping);
  const row = { record, layout, fileName: options.fileName };
  if (isSkipped(row)) return { skipped: true };

  const platform = layout.format.platform ?? readField(row, 'platform', parsePlatform) ?? 'other';
  const author = readAuthor(row, platform, options.pseudonymKey);
  const zone = resolveTimeZone(row, options.timeZone);
  const order = options.mapping?.dateOrder ?? options.hints?.dateOrder;
  const time = readPostedAt(row, zone, order);
  const content = readContent(row);
  const postedAt = 'epochMs' in time ? time.epochMs : undefined;
  if (!content) return { problem: NO_TEXT, author, postedAt };
  if (!('epochMs' in time)) return { problem: time, author };
  if (Math.max(content.text.length, content.original?.length ?? 0) > LIMITS.textCharacters) {
    return { problem: LIMIT_MESSAGES.textCharacters, author, postedAt };
  }

  const { text, scoringText, original } = content;
  const identity = computePostIdentity(
    row,
    { platform, text, author, postedAt: time.epochMs },
    options,
  );
  // Spreading `identity` into the post would make mapping slower.
  const { kind, id, key, fingerprint, replyTo, parentKey } = identity;
  const dateOnly = !time.hasClock || (time.isMidnight && options.hints?.hasClocks === false);
  const post: Post = {
    platform,
    kind,
    id,
    key,
    fingerprint,
    replyTo,
    parentKey,
    text,
    scoringText,
    original,
    isRepost: content.isRepost || isMarkedAsRepost(row),
    author,
    authorName: options.keepNames ? readField(row, 'authorName', parseAuthorName) : undefined,
    url: options.keepNames ? readField(row, 'url', parseUrl) : undefined,
    postedAt: time.epochMs,
    dateOnly,
    // A date without a time falls on the correct day only in the zone in which it was parsed.
    zone: time.zone ?? (dateOnly ? 'UTC' : layout.format.defaultZone),
    collectedAt: readField(row, 'collectedAt', (value) => {
      const collected = parseTime(value, zone, order);
      return 'epochMs' in collected ? collected.epochMs : undefined;
    }),
    likes: readField(row, 'likes', parseCount),
    reposts: readField(row, 'reposts', parseCount),
    comments: readField(row, 'comments', parseCount),
    region: readField(row, 'region', parseRegion),
    verified: readField(row, 'verified', parseFlag),
    followers: readField(row, 'followers', parseCount),
    declaredGender: readField(row, 'gender', parseGender),
    columns: extractImpersonalColumns(record, layout.columns),
  };
  return { post, format: layout.format.name };
}

function isSkipped(row: Row): boolean {
  const { isNonPost, format } = row.layout;
  if (isNonPost || readField(row, 'skipIf', parseString)) return true;
  return format.fields.onlyIf !== undefined && !readField(row, 'onlyIf', parseString);
}

function isMarkedAsRepost(row: Row): boolean {
  return (
    (readField(row, 'repostOf', parseString) ?? '0') !== '0' ||
    readField(row, 'isRepost', parseFlag) === true ||
    readField(row, 'isOriginal', parseFlag) === false
  );
}

function readAuthor(row: Row, platform: string, key: Buffer): string | undefined {
  const digest = readField(row, 'authorDigest', parseString);
  if (digest) return pseudonymizeDigest(key, platform, digest);
  const parseAuthor = (value: Scalar) => pseudonymizeAuthor(key, platform, value);
  return readField(row, 'author', parseAuthor) ?? readField(row, 'authorName', parseAuthor);
}

function parsePlatform(value: Scalar): string | undefined {
  const name = parseString(value)?.toLowerCase();
  return name && name.length <= 30 ? (PLATFORM_ALIASES.get(name) ?? name) : undefined;
}

function parseAuthorName(value: Scalar): string | undefined {
  return parseString(value)?.slice(0, 100).toWellFormed();
}

function parseUrl(value: Scalar): string | undefined {
  const link = parseString(value);
  return link && /^https?:\/\/\S{1,2000}$/.test(link) ? link : undefined;
}

/** Files can have any origin. A source of any other kind is one collection or stream. */
const FILE_SOURCE_KINDS = ['file', 'folder'];

export function getPostOptions(source: Partial<Source>, pseudonymKey: Buffer): PostOptions {
  return {
    pseudonymKey,
    sourceId: source.id,
    timeZone: source.timeZone ?? undefined,
    mapping: source.mapping ?? undefined,
    keepNames: source.keepNames,
    idsAreUnique: !FILE_SOURCE_KINDS.includes(source.kind ?? 'file'),
  };
}

const NO_TIME: LocalizedMessage = { en: 'The row has no time.', zh: '该行没有发布时间。' };
const parseClock = (value: Scalar) =>
  /^\D{0,3}\d\d?[:：]\d\d/.test(`${value}`) ? value : undefined;

/** Returns the zone for times without an offset. The server's zone is never used. */
export function resolveTimeZone({ layout: { format } }: Row, sourceZone?: string): string {
  return format.zone ?? sourceZone ?? format.defaultZone ?? 'UTC';
}

/** Returns the first `postedAt` value that parses, or else the first parse error. */
export function readPostedAt(row: Row, zone: string, order?: DateOrder): TimeResult {
  let firstError: LocalizedMessage | undefined;
  const firstTime = readField(row, 'postedAt', (value) => {
    const time = parseTime(value, zone, order);
    if (!('epochMs' in time)) {
      if (parseString(value) !== undefined) firstError ??= time;
      return undefined;
    }
    const clock = !time.hasClock && readField(row, 'clock', parseClock);
    const combined = clock ? parseTime(`${value} ${clock}`, zone, order) : time;
    return 'epochMs' in combined ? combined : time;
  });
  return firstTime ?? firstError ?? NO_TIME;
}
