import { pipeline } from 'node:stream/promises';
import { mergeDistinctPosts, type Post, resolveScoringText } from '../corpus/posts/post.ts';
import { prefixRowLocation } from '../ingestion/files/record-row.ts';
import { readPosts } from '../ingestion/mapping/read-posts.ts';
import { PREVIEW_KEY } from '../ingestion/values/pseudonym.ts';
import { formatImportCounts, parseReadOptions, type ReadOptions } from './read-options.ts';

const MAX_PRINTED_REJECTIONS = 100;

/** A later copy of a post changes its counts, so nothing is printed before the file's end. */
export async function printPosts(file: string, options: ReadOptions): Promise<void> {
  const posts = new Map<string, Post>();
  let [readable, skipped, rejected] = [0, 0, 0];
  const postOptions = { ...parseReadOptions(options), pseudonymKey: PREVIEW_KEY };
  for await (const batch of readPosts(file, postOptions)) {
    mergeDistinctPosts(posts, batch.posts);
    readable += batch.posts.length;
    skipped += batch.skipped;
    for (const { row, problem } of batch.rejections) {
      if (++rejected <= MAX_PRINTED_REJECTIONS) console.error(prefixRowLocation(row, problem).en);
    }
  }
  await pipeline(formatLines([...posts.values()]), process.stdout);
  const read = readable + skipped + rejected;
  const duplicate = readable - posts.size;
  console.error(formatImportCounts({ read, new: posts.size, duplicate, skipped, rejected }));
  if (rejected && !readable) throw new Error('No row could be read.');
}

function* formatLines(posts: Post[]): Generator<string> {
  const byKey = new Map(posts.toReversed().map((post) => [post.key, post]));
  for (let index = 0; index < posts.length; index += 1000) {
    const slice = posts.slice(index, index + 1000);
    yield slice.map((post) => `${JSON.stringify(presentPost(post, byKey))}\n`).join('');
  }
}

function presentPost(post: Post, byKey: Map<string, Post>) {
  const parent = byKey.get(post.parentKey ?? '');
  const scoringText = resolveScoringText(byKey, post);
  return {
    id: post.id,
    text: post.text,
    author: post.author ?? null,
    postedAt: new Date(post.postedAt).toISOString(),
    likes: post.likes,
    reposts: post.reposts,
    comments: post.comments,
    replyTo: parent?.id ?? post.replyTo,
    platform: post.platform,
    kind: post.kind,
    words: scoringText === post.text ? undefined : scoringText,
    isRepost: post.isRepost || undefined,
    dateOnly: post.dateOnly || undefined,
    region: post.region,
  };
}
