import * as fc from 'fast-check';
import { Long, ObjectId } from 'mongodb';
import { expect, test } from 'vitest';
import { getPostIdentity } from '../../corpus/posts/post.ts';
import { PREVIEW_KEY } from '../values/pseudonym.ts';
import { mapRecord } from './map-record.ts';
import { mapRows } from './read-posts.ts';
import { readTextRow } from './text-row.ts';

const options = { pseudonymKey: PREVIEW_KEY };
const time = '2024-03-05 08:30';
const createPost = (record, overrides = {}) =>
  mapRecord({ text: 'a', time, ...record }, { ...options, ...overrides }).post;
const mapRecords = (records) =>
  mapRows(
    records.map((record) => ({ line: 1, record: { text: 'a', time, ...record } })),
    options,
  );

test('accepts BSON values', () => {
  const _id = new ObjectId();
  const post = createPost({
    _id,
    time: new Date(1709598600000),
    likes: Long.fromNumber(7),
    author: 5,
  });
  expect(post).toMatchObject({ id: _id.toHexString(), postedAt: 1709598600000, likes: 7 });
  expect(post.author).toMatch(/^[a-z\d]{12}$/);
});

test('a pseudonym depends on the key and the platform', () => {
  const author = 'someone';
  const pseudonyms = [
    createPost({ author }),
    createPost({ author, platform: 'weibo' }),
    createPost({ author }, { pseudonymKey: Buffer.from('another') }),
  ].map((post) => post.author);
  expect(new Set(pseudonyms).size).toBe(3);
});

test.each(['', '[deleted]', '匿名用户', 'None', '张***三', '4.75E+15', null])(
  '%s yields no pseudonym',
  (author) => {
    expect(createPost({ author }).author).toBeUndefined();
  },
);

test.each([
  ['4.75E+15', '4.75E+15'],
  ['4750000000000010', '4750000000000010'],
  [7342000000000000000, 7342000000000000000],
  ['1', '1'],
])('different posts with the ids %s and %s have different identities', async (first, second) => {
  const { posts } = await mapRecords([{ id: first }, { id: second, text: 'b' }, { id: first }]);
  const [original, other, repeated] = posts.map(getPostIdentity);
  expect(other).not.toBe(original);
  expect(repeated).toBe(original);
});

test.each([1001, '1001.0', '1,001', '１００１', '="1001"', '1001\t', '1.001E+3'])(
  'the id %j is 1001',
  (id) => expect(createPost({ id }).id).toBe('1001'),
);

test('a comment on post 2 has that post as its parent, not comment 2', () => {
  const { parentKey } = createPost({ comment_id: 1, post_id: 2 });
  expect(parentKey).toBe(createPost({ post_id: 2 }).key);
  expect(parentKey).not.toBe(createPost({ comment_id: 2, post_id: 2 }).key);
});

test('an exact id that ends in zero is preserved', async () => {
  const { posts } = await mapRecords([{ id: '4750000000000010' }, { id: "'4750000000000011" }]);
  expect(posts.map(({ id }) => id)).toEqual(['4750000000000010', '4750000000000011']);
});

test("Weibo's short id replaces a numeric id that Excel has rounded", () => {
  const row = { bid: 'z0JH2lOMb', 微博正文: '好', 发布时间: time };
  const getPostKey = (id) => mapRecord({ id, ...row }, options).post.key;
  expect(getPostKey('3.50176E+15')).toBe(getPostKey('3501756485200075'));
});

test('one unambiguous date determines the date order', async () => {
  const parseFirstDate = async (...times) => {
    const { posts, rejections } = await mapRecords(times.map((time) => ({ time })));
    return rejections.length ? 'rejected' : new Date(posts[0].postedAt).toISOString().slice(0, 10);
  };
  expect(await parseFirstDate('03/05/2024', '31/05/2024')).toBe('2024-05-03');
  expect(await parseFirstDate('03/05/2024', '03/31/2024')).toBe('2024-03-05');
  expect(await parseFirstDate('03/05/2024', '03/06/2024')).toBe('rejected');
  expect(await parseFirstDate('03/05/2024', '03/31/2024', '31/05/2024')).toBe('rejected');
});

test('midnight means date-only only if every row has it', async () => {
  const mapFirstPost = async (...times) =>
    (await mapRecords(times.map((time) => ({ time })))).posts[0];
  const midnight = '2019-09-15T00:00:00+08:00';
  expect(await mapFirstPost(midnight, midnight)).toMatchObject({
    dateOnly: true,
    zone: 'Asia/Shanghai',
  });
  expect(await mapFirstPost(midnight, '2019-09-15T00:01:00+08:00')).toMatchObject({
    dateOnly: false,
  });
});

test('extra columns are retained only if they are impersonal', () => {
  const impersonal = { topic: 'fares', movie_name: 'Trams', 商品名称: '车票', rating: '5' };
  const personalHeadings = [
    'userName',
    'first_name',
    'Customer',
    'from',
    'account_id',
    'avatar',
    '评论人',
    'QQ号',
  ];
  const record = {
    ...impersonal,
    ...Object.fromEntries(personalHeadings.map((heading) => [heading, 'x'])),
    ...{
      a: 'https://example.com/x',
      b: 'x@example.com',
      c: '女',
      d: '13800000000',
      e: 'y'.repeat(81),
    },
  };
  expect(createPost(record).columns).toEqual(impersonal);
});

test('a row to score needs no date, and its text is returned unchanged', () => {
  expect(readTextRow({ ID: 7, Text: ' 不行//@甲:行 ', target: '涨价' })).toEqual({
    id: '7',
    text: ' 不行//@甲:行 ',
    scoringText: '不行',
    target: '涨价',
  });
});

test('no record causes an exception or a lone surrogate', async () => {
  const headings =
    'id text title time author likes reply_to platform region topic did commit account';
  const malformedText = fc.string({
    unit: fc.constantFrom('a', '\ud83d', '<b>', '</b>', '&#xd800;'),
  });
  const value = fc.oneof(fc.anything({ withDate: true, withBigInt: true }), malformedText);
  const records = fc.dictionary(fc.constantFrom(...headings.split(' ')), value);
  await fc.assert(
    fc.property(records, (record) => {
      const result = mapRecord({ text: 'a', time, ...record }, { ...options, keepNames: true });
      expect(JSON.stringify(result)).not.toMatch(/\\ud[89a-f]/);
    }),
    { seed: 4, numRuns: 1000 },
  );
});
