/** A link ends at the first non-ASCII character, because Chinese text has no spaces. */
export const LINK_PATTERN = /(?:https?:\/\/|\bwww\.)[!-~]+/giu;

/**
 * An @name as Weibo, X, Bluesky (`@a.bsky.social`) and Mastodon (`@a@b.org`) write it. An @ between
 * a Latin letter or a digit and a domain belongs to an e-mail address.
 */
export const MENTION_PATTERN =
  /(?<![a-z\d](?=[@＠][a-z\d-]+\.[a-z]))(?:[@＠][\p{L}\p{N}\p{M}_·-]+(?:\.[a-z\d-]+)*)+/giu;
