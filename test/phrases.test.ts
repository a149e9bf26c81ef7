import { afterAll, beforeAll, expect, test } from 'vitest';
import { computeSignedRootGStatistic } from '../server/analytics/phrases/distinctive-phrases.ts';
import { extractPhrases } from '../server/analytics/phrases/extract-phrases.ts';
import { startTestServer } from './support/server.ts';

let server, params;

const TEXTS = {
  favor: ['The tram is here: clean air, at last', '电车来了，空气质量好了'],
  neutral: ['The tram is here: route map, see inside', '电车来了，线路图发布'],
  against: ['The tram is here: ticket prices, really', '电车来了，浪费时间'],
};

beforeAll(async () => {
  server = await startTestServer({ background: false });
  const posts = Array.from({ length: 1500 }, (_, index) => {
    const stance = ['favor', 'neutral', 'against'][index % 3];
    const isLate = index >= 750;
    return {
      id: index,
      text: `${TEXTS[stance][index % 2]} @somebody ${isLate && index % 5 === 0 ? 'drivers strike' : ''}. ${index}`,
      author: index % 150 === 0 ? 'rider' : `author${index}`,
      postedAt: `2024-03-0${isLate ? 2 : 1}T12:00:00Z`,
      stance,
    };
  });
  const duplicatePosts = posts.slice(0, 300).map((post) => ({
    ...post,
    id: `copy${post.id}`,
    author: `copier${post.id}`,
    text: 'sign our petition',
    stance: 'against',
  }));
  params = { id: (await server.addScoredTopic([...posts, ...duplicatePosts])).id };
});
afterAll(() => server.stop());

const getPhraseTexts = ({ phrases }) => phrases.map(({ phrase }) => phrase);

test('each side has its distinctive multi-word phrases in both languages', async () => {
  const [favor, , against] = await server.api('GET /api/topics/:id/sides', { params });
  expect(getPhraseTexts(favor)).toEqual(
    expect.arrayContaining(['clean air', expect.stringContaining('空气质量')]),
  );
  expect(getPhraseTexts(against).sort()).toEqual(['ticket prices', '浪费时间']);
  expect(against.representatives.map(({ stance }) => stance)).toEqual(Array(3).fill('against'));
  expect(against.representatives[0].text).toMatch(/ticket prices|浪费时间/);
  const query = { stance: 'against', text: against.phrases[0].phrase };
  expect((await server.api('GET /api/topics/:id/posts', { params, query })).total).toBe(250);
});

test('the sample is bounded and deterministic, and its size is reported', async () => {
  const sides = await server.api('GET /api/topics/:id/sides', { params });
  expect(sides.map(({ total }) => total)).toEqual([500, 500, 800]);
  expect(sides.map(({ sampled }) => sampled)).toEqual([400, 400, 400]);
  expect(await server.api('GET /api/topics/:id/sides', { params })).toEqual(sides);
});

test('a phrase that is new in a period rises, and nothing else does', async () => {
  const query = { from: '2024-03-02', to: '2024-03-02' };
  const rising = await server.api('GET /api/topics/:id/rising', { params, query });
  expect(rising.phrases).toMatchObject([{ phrase: 'drivers strike', otherShare: 0 }]);
  expect(rising.phrases[0].share).toBeCloseTo(0.2, 1);
});

test('without a reference group, no phrase is returned', async () => {
  const firstDayInput = { params, query: { from: '2024-03-01', to: '2024-03-01' } };
  expect((await server.api('GET /api/topics/:id/rising', firstDayInput)).phrases).toEqual([]);
  const noMatchInput = { params, query: { text: 'nowhere' } };
  expect(await server.api('GET /api/topics/:id/rising', noMatchInput)).toBeNull();
  expect(
    (await server.api('GET /api/topics/:id/sides', noMatchInput)).flatMap(getPhraseTexts),
  ).toEqual([]);
});

test("an author's typical phrases are those that others use less", async () => {
  const [{ author }] = await server.api('GET /api/hot/authors');
  const { typical } = await server.api('GET /api/authors/:author', { params: { author } });
  expect(typical.sampled).toBe(10);
  expect(getPhraseTexts(typical)).toContain('clean air');
});

test('phrases keep a negation, and stop at punctuation', () => {
  expect([...extractPhrases('Not good, the waste of money')]).toEqual([
    'not good',
    'good',
    'waste',
    'waste of money',
    'money',
  ]);
  expect([...extractPhrases('不喜欢 电影')]).toEqual(['不喜欢', '喜欢', '电影']);
});

test('strength is the signed root of the G statistic', () => {
  const gStatistic = 4 * (30 * Math.log(30 / 20) + 10 * Math.log(10 / 20));
  expect(computeSignedRootGStatistic(30, 40, 10, 40)).toBeCloseTo(Math.sqrt(gStatistic));
  expect(computeSignedRootGStatistic(10, 40, 30, 40)).toBeCloseTo(-Math.sqrt(gStatistic));
});
