import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestServer } from './support/server.ts';

let server, params;

/** 100 posts a day from 1 March. Against rises from 30 to 80 on the 6th, when "strike" appears. */
const posts = Array.from({ length: 1000 }, (_, index) => {
  const [day, indexInDay] = [Math.floor(index / 100), index % 100];
  const isAgainst = indexInDay < (day < 5 ? 30 : 80);
  return {
    id: index,
    text: `${isAgainst ? 'late again' : 'smooth ride'}, ${day >= 5 && indexInDay % 2 ? 'strike' : 'trams'}. ${index}`,
    author: `author${indexInDay}`,
    postedAt: new Date(Date.UTC(2024, 2, 1 + day, 12)).toISOString(),
    stance: isAgainst ? 'against' : 'favor',
  };
});
Object.assign(posts[0], { text: '@someone said <tram> is late & left', likes: 500 });

beforeAll(async () => {
  server = await startTestServer({ background: false });
  const pending = { id: 'new', text: 'not scored', postedAt: '2024-03-10T13:00:00Z' };
  params = { id: (await server.addScoredTopic([...posts, pending], { name: 'Trams <i>' })).id };
});
afterAll(() => server.stop());

const getReport = async (query) =>
  (await server.getClient('analyst')('GET /api/topics/:id/report', { params, query })).text();

test('every sentence is computed from the data', async () => {
  const html = await getReport({ every: '1d' });
  for (const sentence of [
    'Against is the largest side, at 55.0% (95% interval 51.9%–58.1%). Posts with a stance: 1,000.',
    /(Against rose|Favor fell) by 50.0 points in 6 Mar 2024 – 10 Mar 2024, compared with 1 Mar 2024 – 5 Mar 2024/,
    'The sharpest step came in 6 Mar 2024',
    'Rising phrases: “strike”',
    /The forecast for 11 Mar 2024 puts Against at [678]\d/,
    'each of the 100 authors',
    'unchecked estimate',
    'Not scored yet: 1',
    server.app.model.id,
  ]) {
    expect(html).toMatch(sentence);
  }
  expect(html.match(/<svg/g)).toHaveLength(2);
  expect(html).not.toMatch(/NaN|undefined|Infinity|\[object/);
});

test('the report is self-contained, escapes HTML and masks mentions', async () => {
  const html = await getReport();
  expect(html).toContain('@*** said &lt;tram&gt; is late &amp; left');
  expect(html).not.toMatch(/<script|<link|<img|<i>|<tram>|href=|src=|url\(|someone/);
  expect(await getReport({ mentions: true })).toContain('@someone');
  const [entry] = await server.api('GET /api/audit');
  expect(entry).toMatchObject({
    action: 'export.download',
    detail: { format: 'html', mentions: 'shown' },
  });
});

test('a Chinese report applies and lists its filters', async () => {
  const html = await getReport({ language: 'zh', to: '2024-03-04', every: '1d', reposts: false });
  expect(html).toContain('在 400 条已判定立场的帖子中，支持占比最高，为 70.0%');
  expect(html).toContain('各方占比的变化均在抽样误差之内');
  expect(html).toMatch(/发布日期至：2024-03-04.*不含转发/s);
  expect(html).not.toContain('最明显的变动');
});

test('a report states that posts are unscored; an empty or author filter is rejected', async () => {
  const html = await getReport({ text: 'not scored' });
  expect(html).toContain('No post in this period has a stance yet.');
  expect(html).not.toContain('NaN');
  await expect(getReport({ text: 'nowhere' })).rejects.toMatchObject({ status: 409 });
  await expect(getReport({ author: 'abc' })).rejects.toMatchObject({ status: 400 });
});

test('a labelled random sample adds corrected shares', async () => {
  await server.api('POST /api/topics/:id/sample', { params, body: { size: 60 } });
  for (let labelledCount = 0; labelledCount < 60;) {
    for (const { id } of await server.api('GET /api/topics/:id/sample', { params })) {
      const body = { stance: 'neutral', kind: 'sample' };
      await server.api('PUT /api/topics/:id/labels/:postId', {
        params: { ...params, postId: id },
        body,
      });
      labelledCount++;
    }
  }
  const html = await getReport();
  expect(html).toContain('Neutral is the largest side');
  expect(html).toContain('Corrected share');
  expect(html).not.toContain('unchecked estimate');
});
