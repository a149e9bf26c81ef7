import { hash } from 'node:crypto';
import type { Post } from '../../corpus/posts/post.ts';
import { type Row, readField } from '../formats/layout.ts';
import { containsAuthor, isExponentId, mayBeRounded, parseId } from '../values/id.ts';
import { computeKeyedHash } from '../values/pseudonym.ts';
import { parseString, type Scalar } from '../values/scalar.ts';
import type { PostOptions } from './map-record.ts';

type Content = Pick<Post, 'platform' | 'text' | 'postedAt' | 'author'>;
type Identity = Pick<Post, 'kind' | 'id' | 'key' | 'fingerprint' | 'replyTo' | 'parentKey'>;

const MAX_ID_LENGTH = 200;
/** An id such as 7 or row-7, which any other table may also use. */
const ROW_NUMBER = /^\D{0,8}\d{1,9}$/;

/** Computes the id and key of a post, and those of the post that it replies to or reposts. */
export function computePostIdentity(row: Row, content: Content, options: PostOptions): Identity {
  const { format } = row.layout;
  const { platform } = content;
  const postKind = readField(row, 'postKind', parseString)?.slice(0, 30).toWellFormed() ?? 'post';
  const kind = format.kind ?? postKind;
  const parseOwnId = (value: Scalar) => parsePostId(value, options);
  const id = readField(row, 'id', parseOwnId) ?? hashContent(content);
  const localId = readField(row, 'localId', parseId);
  const isNumbered = !format.platform && ROW_NUMBER.test(id);
  const sourceSuffix = `\n${options.sourceId ?? 0}`;
  const key = buildKey(platform, kind, localId ?? id) + (localId || isNumbered ? sourceSuffix : '');
  let fingerprint: string | undefined;
  if (localId) fingerprint = buildKey(platform, kind, id);
  else if (isNumbered && !options.idsAreUnique) fingerprint = hashContent(content, id);

  const parseParentId = (value: Scalar) => {
    const parentId = parsePostId(value, options);
    // Collectors write 0, or the post's own id, for "no parent".
    return parentId === '0' || parentId === id ? undefined : parentId;
  };
  const sameKindParentId =
    readField(row, 'repostOf', parseParentId) ?? readField(row, 'replyTo', parseParentId);
  const replyTo = sameKindParentId ?? readField(row, 'commentOn', parseOwnId);
  let parentKey = replyTo && buildKey(platform, sameKindParentId ? kind : postKind, replyTo);
  if (replyTo && (localId || (!format.platform && ROW_NUMBER.test(replyTo)))) {
    parentKey += sourceSuffix;
  }
  return { kind, id, key, fingerprint, replyTo, parentKey };
}

function buildKey(platform: string, kind: string, id: string): string {
  return `${platform}\n${kind}\n${platform === 'weibo' ? decodeWeiboId(id) : id}`;
}

function hashContent({ author, postedAt, text }: Content, rowNumber?: string): string {
  return hash('sha256', [rowNumber, author, postedAt, text].join('\n')).slice(0, 20);
}

function parsePostId(value: Scalar, { hints, pseudonymKey }: PostOptions): string | undefined {
  const id = parseId(value);
  if (id === undefined || isExponentId(id)) return undefined;
  if (hints?.roundsIds && mayBeRounded(id)) return undefined;
  return containsAuthor(id) || id.length > MAX_ID_LENGTH ? computeKeyedHash(pseudonymKey, id) : id;
}

const BASE_62 = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

/** Decodes Weibo's short id: base 62, with four characters for each seven decimal digits. */
function decodeWeiboId(id: string): string {
  if (!/^[a-zA-Z][a-zA-Z\d]{8}$/.test(id)) return id;
  const groups = [id.slice(0, 1), id.slice(1, 5), id.slice(5)].map((group) =>
    [...group].reduce((sum, letter) => sum * 62 + BASE_62.indexOf(letter), 0),
  );
  return groups.map((group, index) => String(group).padStart(index ? 7 : 0, '0')).join('');
}
