import { hash } from 'node:crypto';
import { isExponentId, parseId } from './id.ts';
import type { Scalar } from './scalar.ts';

/** The key for `stancevane read` and other commands without a store, so that runs agree. */
export const PREVIEW_KEY = Buffer.from('stancevane preview');

const ANONYMOUS_AUTHOR =
  /^(0|\[?(deleted|removed|unknown|anonymous)\]?|匿名(用户)?|未知(用户)?|(用户|账号)?已注销(用户)?)$|\*\*\*/i;
const ANONYMOUS_DIGESTS = new Set(['', '0', 'None'].map(computeDigest));

/** MediaCrawler writes only this digest. Applying it to every id makes all formats agree. */
function computeDigest(id: string): string {
  return hash('sha256', id).slice(0, 16);
}

/** Returns 12 base-36 digits. Truncation prevents length extension, so no slower HMAC is needed. */
export function computeKeyedHash(key: Buffer, text: string): string {
  const digest = computeDigest(`${key.toString('hex')}\n${text}`);
  return toBase36(digest.slice(0, 8)) + toBase36(digest.slice(8));
}

function toBase36(hex: string): string {
  return (Number.parseInt(hex, 16) % 36 ** 6).toString(36).padStart(6, '0');
}

/** Returns undefined for a missing, deleted or masked `author`, which is not one person. */
export function pseudonymizeAuthor(key: Buffer, platform: string, author: Scalar) {
  const id = parseId(author);
  if (id === undefined || ANONYMOUS_AUTHOR.test(id) || isExponentId(id)) return undefined;
  return pseudonymizeDigest(key, platform, computeDigest(id));
}

export function pseudonymizeDigest(key: Buffer, platform: string, digest: string) {
  if (ANONYMOUS_DIGESTS.has(digest)) return undefined;
  return computeKeyedHash(key, `${platform}\n${digest}`);
}
