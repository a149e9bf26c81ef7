import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import {
  clickTrendBucket,
  createTextReader,
  describeInBrowser,
  expectAccessible,
  selectOption,
  startBrowser,
} from '../support/browser.ts';
import { startTestServer } from '../support/server.ts';

/** Twenty posts a day from 1 to 12 March except the 4th. On day n, n are in favor and 5 neutral. */
const POSTS = [1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12].flatMap((day) =>
  Array.from({ length: 20 }, (_, index) => ({
    id: `${day}-${index}`,
    text: `Post ${index} of day ${day} on trams`,
    author: index < day ? 'one loud fan' : `author ${index}`,
    postedAt: new Date(Date.UTC(2019, 2, day, index, 30)).toISOString(),
    stance: index < day ? 'favor' : index < day + 5 ? 'neutral' : 'against',
  })),
);

describeInBrowser('the trend page', () => {
  let browser;
  let server;
  let topic;
  beforeAll(async () => {
    browser = await startBrowser();
    server = await startTestServer({ background: false });
    topic = await server.addScoredTopic(POSTS, { name: '<b>Trams</b>' });
  });
  afterAll(() => Promise.all([browser?.stop(), server?.stop()]));

  const createPostCountReader = (page) => () =>
    page.getByTestId('post-list').getAttribute('data-total');

  test('links the curves, the pie and the posts', async () => {
    const page = await browser.openPage(server, '/trend?every=1d', { role: 'analyst' });
    await expect.poll(createTextReader(page, 'outcome')).toBe('Curves updated');
    expect(await createTextReader(page, 'actual-favor')()).toBe('60.0%');
    expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe('<b>Trams</b>');
    expect(await createTextReader(page, 'estimate')()).toContain('unchecked estimate');
    await expectAccessible(page);

    await clickTrendBucket(page, 1);
    await expect.poll(createTextReader(page, 'pie')).toMatch(/Against\s*65%/);
    await expect.poll(createTextReader(page, 'post-list')).toContain('of day 2 on trams');

    // The against slice covers the left of the pie.
    const pie = page.getByTestId('pie');
    const { width, height } = await pie.boundingBox();
    await pie.click({ position: { x: width / 2 - 0.3 * height, y: height / 2 } });
    await expect.poll(createPostCountReader(page)).toBe('13');
    await page.getByRole('button', { name: 'Show all stances' }).click();
    await expect.poll(createPostCountReader(page)).toBe('20');

    await page.getByRole('slider', { name: 'Selected bucket' }).press('ArrowRight');
    await expect.poll(createTextReader(page, 'actual-favor')).toBe('15.0%');
    await page.keyboard.press('ArrowRight');
    await page.getByText('No scored post in this bucket').waitFor();

    await clickTrendBucket(page, -1);
    const { points } = await server.api('GET /api/topics/:id/forecast', {
      params: topic,
      query: { every: '1d' },
    });
    await expect
      .poll(createTextReader(page, 'forecast-favor'))
      .toBe(`${(100 * points[1].favor).toFixed(1)}%`);
    expect(await page.getByTestId('bucket').getAttribute('data-offset')).toBe('2');

    for (const [kind, marker] of [
      ['PNG', 'PNG'],
      ['SVG', 'Forecast'],
    ]) {
      const download = page.waitForEvent('download');
      await page
        .getByRole('button', { name: `Save the chart as ${kind}` })
        .first()
        .click();
      expect(await readFile(await (await download).path(), 'latin1')).toContain(marker);
    }
  });

  test('applies filters when Filter is pressed, and keeps them in the URL', async () => {
    const page = await browser.openPage(server, '/trend', {
      language: 'zh',
      theme: 'dark',
      width: 390,
    });
    await page.getByRole('button', { name: '更多' }).click();
    await selectOption(page, '时间粒度', '1 天');
    await selectOption(page, '统计口径', '作者数');
    await page.getByLabel('预测起点').fill('2019-03-11');
    expect(page.url()).not.toContain('every');
    await page.getByRole('button', { name: '筛选', exact: true }).click();
    await page.waitForURL(/start=2019-03-11/);
    // On the 10th, one author wrote all 10 posts in favor, among 11 authors.
    await expect.poll(createTextReader(page, 'actual-favor')).toBe('9.1%');
    await expect.poll(createTextReader(page, 'outcome')).toBe('曲线更新完成');

    await page.getByRole('button', { name: '下一时段' }).click();
    await page.getByTestId('forecast-favor').waitFor();
    expect(await createTextReader(page, 'actual-favor')()).toBe('10.0%');
    await expectAccessible(page);

    await page.goto('/trend?every=1d&start=2019-03-03');
    await page.getByText('历史数据太少').waitFor();
    for (const filter of ['from=2020-01-01', 'every=1d&start=2018-01-01']) {
      await page.goto(`/trend?${filter}`);
      await expect.poll(createTextReader(page, 'outcome')).toBe('该时段没有数据，请重新选择！');
    }
  });

  test('shows history when the forecast times out', async () => {
    const shortTimeoutServer = await startTestServer({
      background: false,
      env: { STANCEVANE_FORECAST_TIMEOUT_MS: '1' },
    });
    onTestFinished(() => shortTimeoutServer.stop());
    await shortTimeoutServer.addScoredTopic(POSTS);
    const page = await browser.openPage(shortTimeoutServer, '/trend?every=1d', { language: 'zh' });
    await expect.poll(createTextReader(page, 'outcome')).toBe('预测模块超时，请联系预测人员');
    expect(await createTextReader(page, 'actual-favor')()).toBe('60.0%');
  });

  test('refreshes on new posts, and splits the curves by source', async () => {
    const rule = { kind: 'keywords', query: 'trams' };
    await server.api('PATCH /api/topics/:id', { params: topic, body: { rule } });
    const page = await browser.openPage(server, '/trend?every=1d');
    await expect.poll(createPostCountReader(page)).toBe('20');
    await server.addPosts(
      [{ id: 'late', text: 'More trams', postedAt: '2019-03-12T22:00Z' }],
      'late posts',
    );
    await expect.poll(createPostCountReader(page)).toBe('21');
    await page.getByTestId('bucket').getByText('Not fully scored').waitFor();
    await page.getByLabel('Split by source').check();
    await expect.poll(() => page.getByTestId('source-chart').count()).toBe(2);
  });

  test.each(['/', '/trend'])('%s loads under 500 kB of gzipped script', async (path) => {
    const page = await browser.openPage(server, path);
    await page.getByRole('heading', { level: 1 }).waitFor();
    await page.waitForLoadState('networkidle');
    const urls = await page.evaluate(() =>
      performance.getEntriesByType('resource').map(({ name }) => name),
    );
    const scripts = [...new Set(urls)].filter((url) => url.endsWith('.js'));
    const sizes = await Promise.all(
      scripts.map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length),
    );
    const totalBytes = sizes.reduce((sum, size) => sum + size, 0);
    expect(totalBytes).toBeGreaterThan(100_000);
    expect(totalBytes).toBeLessThan(500_000);
  });
});
