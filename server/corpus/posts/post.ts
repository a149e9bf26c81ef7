/** A post as it is stored, whichever collector wrote it. Times are milliseconds since 1970. */
export interface Post {
  platform: string;
  /** `post`, `comment`, or a platform's own kind with ids of its own. */
  kind: string;
  id: string;
  /** The key that replies refer to. Also its identity, unless it has a fingerprint. */
  key: string;
  /** Its identity, where its id holds only within one source: a row number, a server's own id. */
  fingerprint?: string;
  /** The id of the post that it replies to or reposts, and that post's key. */
  replyTo?: string;
  parentKey?: string;
  text: string;
  /** The author's own words, or the original's for a repost without a comment. May be ''. */
  scoringText: string;
  /** The text that it reposts, where the record holds it. */
  original?: string;
  isRepost: boolean;
  /** A pseudonym. */
  author?: string;
  authorName?: string;
  url?: string;
  postedAt: number;
  dateOnly: boolean;
  /** The time zone that the record indicates. */
  zone?: string;
  collectedAt?: number;
  likes?: number;
  reposts?: number;
  comments?: number;
  region?: string;
  verified?: boolean;
  followers?: number;
  declaredGender?: 'female' | 'male';
  /** The record's other short, impersonal values, by heading. */
  columns?: Record<string, string>;
}

export function getPostIdentity(post: Post): string {
  return post.fingerprint ?? post.key;
}

/** Sites and collectors sometimes give only the beginning of a long post. */
export function isTruncated(post: Post): boolean {
  return /(\.\.\.|…)\s?(全文|展开)?$/.test(post.text.slice(-8));
}

/** Merges two copies. The later one takes precedence, unless its text is empty or truncated. */
function mergeCopies(first: Post, second: Post): Post {
  const isInOrder = (second.collectedAt ?? Number.POSITIVE_INFINITY) >= (first.collectedAt ?? 0);
  const later = isInOrder ? second : first;
  const earlier = isInOrder ? first : second;
  const { text, scoringText, original } =
    later.scoringText && !isTruncated(later) ? later : earlier;
  return {
    ...first,
    text,
    scoringText,
    original,
    collectedAt: later.collectedAt,
    likes: later.likes ?? earlier.likes,
    reposts: later.reposts ?? earlier.reposts,
    comments: later.comments ?? earlier.comments,
  };
}

/** Adds posts to a map by their identity. */
export function mergeDistinctPosts(distinct: Map<string, Post>, posts: Post[]): void {
  for (const post of posts) {
    const identity = getPostIdentity(post);
    const existing = distinct.get(identity);
    distinct.set(identity, existing ? mergeCopies(existing, post) : post);
  }
}

/** The text that will be scored: a repost without a comment takes its original's, if known. */
export function resolveScoringText(byKey: Map<string, Post>, post: Post): string {
  return post.scoringText || (post.isRepost && byKey.get(post.parentKey ?? '')?.scoringText) || '';
}
