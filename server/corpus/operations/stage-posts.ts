import { setImmediate } from 'node:timers/promises';
import type { DuckDBAppender } from '@duckdb/node-api';
import { sql, toRawSql } from '../../platform/database/sql.ts';
import type { Transaction } from '../../platform/database/transaction.ts';
import { hashAuthor } from '../posts/expressions.ts';
import { isTruncated, mergeDistinctPosts, type Post } from '../posts/post.ts';
import { normalizeSearchText } from '../text/search-text.ts';

type Value = string | number | boolean | undefined;

const COLUMNS: [definition: string, of: (post: Post) => Value][] = [
  ['key VARCHAR', (post) => post.key],
  ['fingerprint VARCHAR', (post) => post.fingerprint],
  ['parent_key VARCHAR', (post) => post.parentKey],
  ['platform VARCHAR', (post) => post.platform],
  ['kind VARCHAR', (post) => post.kind],
  ['external_id VARCHAR', (post) => post.id],
  ['text VARCHAR', (post) => post.text],
  [
    'folded VARCHAR',
    ({ text, original = text }) =>
      normalizeSearchText(original === text ? text : `${text}\n${original}`),
  ],
  [
    'words VARCHAR',
    ({ scoringText, text }) => (scoringText && scoringText === text ? undefined : scoringText),
  ],
  ['is_truncated BOOLEAN', isTruncated],
  ['is_repost BOOLEAN', (post) => post.isRepost],
  ['author VARCHAR', (post) => post.author],
  ['author_name VARCHAR', (post) => post.authorName],
  ['url VARCHAR', (post) => post.url],
  ['posted_at BIGINT', (post) => post.postedAt],
  ['date_only BOOLEAN', (post) => post.dateOnly],
  ['collected_at BIGINT', (post) => post.collectedAt],
  ['likes BIGINT', (post) => post.likes],
  ['reposts BIGINT', (post) => post.reposts],
  ['comments BIGINT', (post) => post.comments],
  ['region VARCHAR', (post) => post.region],
  ['verified BOOLEAN', (post) => post.verified],
  ['followers BIGINT', (post) => post.followers],
  ['declared_gender VARCHAR', (post) => post.declaredGender],
  ['columns VARCHAR', (post) => post.columns && JSON.stringify(post.columns)],
];

/** Between slices of this many posts, the event loop serves other requests. */
const POSTS_PER_SLICE = 250;

/** Fills the temporary table `appended`. */
async function appendPosts(tx: Transaction, posts: Post[]): Promise<void> {
  const definitions = toRawSql(COLUMNS.map(([definition]) => definition).join(', '));
  await tx.run(sql`CREATE OR REPLACE TEMP TABLE appended (${definitions})`);
  // Passing the rows as one JSON value takes five times as long, and hundreds of megabytes.
  const appender = await tx.connection.createAppender('appended', 'main', 'temp');
  try {
    for (const [index, post] of deduplicatePosts(posts).entries()) {
      if (index % POSTS_PER_SLICE === POSTS_PER_SLICE - 1) await setImmediate();
      for (const [, getValue] of COLUMNS) appendValue(appender, getValue(post));
      appender.endRow();
    }
  } finally {
    appender.closeSync();
  }
}

/** Fills the temporary table `incoming`. Its `post_id` is set for posts that are already stored. */
export async function stagePosts(
  tx: Transaction,
  posts: Post[],
  onAppended?: () => void,
): Promise<void> {
  await appendPosts(tx, posts);
  onAppended?.();
  await tx.run(sql`
    CREATE OR REPLACE TEMP TABLE incoming AS
    SELECT * REPLACE (md5_number(key) AS key, md5_number(fingerprint) AS fingerprint,
                      md5_number(parent_key) AS parent_key,
                      least(collected_at, ${Date.now()}) AS collected_at),
           md5_number_lower(coalesce(words, text)) AS words_hash,
           ${hashAuthor(sql`author`)} AS author_hash, NULL::BIGINT AS post_id
    FROM appended`);
  await tx.run(sql`
    UPDATE incoming SET post_id = existing.id
    FROM (SELECT posts.id, coalesce(posts.fingerprint, posts.key) AS identity FROM posts
          SEMI JOIN incoming
          ON coalesce(posts.fingerprint, posts.key) = coalesce(incoming.fingerprint, incoming.key)
         ) AS existing
    WHERE existing.identity = coalesce(fingerprint, key)`);
}

function appendValue(appender: DuckDBAppender, value: Value): void {
  if (value === undefined) appender.appendNull();
  else if (typeof value === 'string') appender.appendVarchar(value);
  else if (typeof value === 'number') appender.appendDouble(value);
  else appender.appendBoolean(value);
}

function deduplicatePosts(posts: Post[]): Post[] {
  const distinct = new Map<string, Post>();
  mergeDistinctPosts(distinct, posts);
  const keys = new Set<string>();
  return [...distinct.values()].map((post) => {
    if (post.fingerprint === undefined) return post;
    // Of several posts with one row number, replies refer to the first.
    if (keys.has(post.key)) return { ...post, key: post.fingerprint };
    keys.add(post.key);
    return post;
  });
}
