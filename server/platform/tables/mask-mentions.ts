import { MENTION_PATTERN } from '../../../workers/algorithms/text/text-patterns.ts';

/** A profile link identifies its owner, as a mention does. */
const PROFILE_LINK =
  /\b((?:twitter|x)\.com\/|weibo\.(?:com|cn)\/(?:[un]\/)?|bsky\.app\/profile\/|reddit\.com\/u(?:ser)?\/)[\w.:%-]+/gi;
const REDDIT_USER = /(?<![\w/])(\/?u\/)[\w-]{3,}/g;
const EMAIL = /(?<![\w.+-])[\w.+-]+(?=@[a-z\d-]+\.[a-z])/gi;

/**
 * Masks the accounts in `text`: `@name` becomes `@***`. A Chinese name has no end delimiter, so the
 * characters up to the next space or punctuation mark are masked too.
 */
export function maskMentions(text: string): string {
  return text
    .replace(MENTION_PATTERN, '@***')
    .replace(EMAIL, '***')
    .replace(PROFILE_LINK, '$1***')
    .replace(REDDIT_USER, '$1***');
}
