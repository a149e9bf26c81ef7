import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolvePackagePath } from '../common/package-root.ts';
import { mergeDistinctPosts } from '../server/corpus/posts/post.ts';
import { readPosts } from '../server/ingestion/mapping/read-posts.ts';
import { PREVIEW_KEY } from '../server/ingestion/values/pseudonym.ts';

// Each synthetic file has an `.expected.json`, in which authors are A, B and C, null is unknown,
// and `parent` is the text of the post that a hashed `parentKey` must resolve to.
const FIXTURE_DIRECTORY = resolvePackagePath('test/fixtures/formats');
const FIXTURE_FILES = readdirSync(FIXTURE_DIRECTORY).filter(
  (name) => !name.endsWith('.expected.json'),
);

async function readFixture(name, options = {}) {
  const batches = readPosts(join(FIXTURE_DIRECTORY, name), {
    pseudonymKey: PREVIEW_KEY,
    ...options,
  });
  const { value: mapped } = await batches.next();
  const distinct = new Map();
  mergeDistinctPosts(distinct, mapped.posts);
  return { ...mapped, posts: [...distinct.values()] };
}

test.each(FIXTURE_FILES)('%s parses to its expected posts', async (name) => {
  const expected = JSON.parse(
    readFileSync(join(FIXTURE_DIRECTORY, name.replace(/\w+$/, 'expected.json'))),
  );
  const { posts, rejections, skipped, format } = await readFixture(name);
  const authors = [...new Set(posts.map(({ author }) => author).filter(Boolean))];
  const actual = posts.map((post, index) => {
    const normalized = {
      ...post,
      author: 'ABC'[authors.indexOf(post.author)],
      postedAt: new Date(post.postedAt).toISOString(),
      parent: posts.find(({ key }) => key === post.parentKey)?.text,
    };
    const fields = Object.keys(expected.posts[index] ?? normalized);
    return Object.fromEntries(fields.map((field) => [field, normalized[field] ?? null]));
  });
  expect(rejections).toEqual([]);
  expect({ format, skipped, posts: actual }).toEqual(expected);

  for (const { replyTo, parentKey } of posts) {
    const parents = posts.filter(({ id }) => id === replyTo).map(({ key }) => key);
    if (parents.length) expect(parents).toContain(parentKey);
  }
  const withoutTexts = posts.map(({ text, scoringText, original, ...rest }) => rest);
  expect(JSON.stringify(withoutTexts)).not.toMatch(/测试|example[_.ab]|UCaaa|7001|Springfield/);
});

test("a source's time zone overrides a format's default zone, but not its fixed zone", async () => {
  const readFirstPostTime = async (name) => {
    const { posts } = await readFixture(name, { timeZone: 'America/New_York' });
    return new Date(posts[0].postedAt).toISOString();
  };
  expect(await readFirstPostTime('table-zh.csv')).toBe('2024-03-05T13:30:00.000Z');
  expect(await readFirstPostTime('youtube-comments.tab')).toBe('2024-03-05T00:30:00.000Z');
  expect(await readFirstPostTime('weibo-search.csv')).toBe('2024-03-05T00:30:00.000Z');
});

test("names and links are kept on request, without the collector's token", async () => {
  const { posts } = await readFixture('mediacrawler-xhs.jsonl', { keepNames: true });
  expect(posts[0]).toMatchObject({ authorName: '测试昵称a1', url: 'https://example.com/n' });
});
