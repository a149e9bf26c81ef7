import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  describeInBrowser,
  expectAccessible,
  selectOption,
  startBrowser,
} from '../support/browser.ts';
import { startTestServer } from '../support/server.ts';

/** 60 posts a day from 1 March. From the 8th, half of them mention a strike and are against. */
const buildPosts = (subject) =>
  Array.from({ length: 840 }, (_, index) => {
    const [day, indexInDay] = [Math.floor(index / 60), index % 60];
    const isStrike = day >= 7 && indexInDay >= 30;
    const stance = isStrike || indexInDay < 10 ? 'against' : indexInDay < 20 ? 'neutral' : 'favor';
    const phrase = { favor: 'smooth ride', neutral: '线路调整', against: 'late again' }[stance];
    return {
      id: `${subject}${index}`,
      text: `@friend ${isStrike ? 'drivers strike' : phrase}, ${subject} ${index}`,
      author: `author${indexInDay}`,
      postedAt: new Date(Date.UTC(2024, 2, 1 + day, indexInDay % 24)).toISOString(),
      likes: index === 5 && subject === 'trams' ? 900 : 1,
      stance,
    };
  });

describeInBrowser('exploring', () => {
  let browser, server;

  beforeAll(async () => {
    browser = await startBrowser();
    server = await startTestServer({ background: false });
    await server.addScoredTopic(buildPosts('trams'));
    await server.addScoredTopic(buildPosts('buses').slice(0, 420), { name: 'Buses' });
  });
  afterAll(() => Promise.all([browser.stop(), server.stop()]));

  const openPage = (path, options) =>
    browser.openPage(server, path, { role: 'analyst', ...options });
  const waitForPostCount = (page, total) => page.locator(`[data-total="${total}"]`).waitFor();
  async function downloadFile(page, link) {
    const [file] = await Promise.all([page.waitForEvent('download'), link.click()]);
    return readFile(await file.path(), 'utf8');
  }

  test('a share on the overview links to its posts, which can be searched and exported', async () => {
    const page = await openPage('/overview');
    const share = page.getByRole('link', { name: 'Against 66.7%' });
    await share.waitFor();
    expect(await page.getByTestId('topic-card').first().innerText()).toContain('▲ +50.0 pts');
    await expectAccessible(page);
    await share.click();
    await waitForPostCount(page, 280);
    await page.getByLabel('Text').fill('late');
    await page.keyboard.press('Enter');
    await waitForPostCount(page, 70);
    await page.getByRole('button', { name: 'Export' }).click();
    await expectAccessible(page);
    const csv = await downloadFile(page, page.getByRole('link', { name: 'CSV' }));
    expect(csv.match(/@\*\*\* late again/g)).toHaveLength(70);
  });

  test('the change analysis opens on the largest change, and a phrase links to its posts', async () => {
    const page = await openPage('/why?topic=1&every=1d', { theme: 'dark' });
    await page.getByRole('heading', { name: '8 Mar 2024' }).waitFor();
    await page
      .getByTestId('side-neutral')
      .getByRole('link', { name: /线路调整/ })
      .waitFor();
    await expectAccessible(page);
    await page.getByRole('link', { name: /drivers strike 0.0% → 50.0%/ }).click();
    await waitForPostCount(page, 30);
  });

  test('hot posts span all topics until one is chosen, and link to a profile', async () => {
    const page = await openPage('/hot', { language: 'zh', width: 390 });
    const firstPost = page.getByTestId('post').first();
    await page.getByTestId('hot-author').first().waitFor();
    expect(await firstPost.innerText()).toMatch(/trams 5.*反对.*Trams.*互动分 900/s);
    await expectAccessible(page);
    await selectOption(page, '话题', 'Buses');
    await page.getByRole('button', { name: /^筛\s?选$/ }).click();
    await firstPost.getByText(/buses/).waitFor();
    await page.getByTestId('hot-author').first().getByRole('link').first().click();
    await page.getByRole('heading', { name: '活跃时段' }).waitFor();
    await waitForPostCount(page, 7);
    await expectAccessible(page);
  });

  test('topics, and then two periods, are compared on one chart', async () => {
    const page = await openPage('/compare?topic=1');
    const getSeriesNames = () => page.getByTestId('series').getByRole('heading').allInnerTexts();
    await expect
      .poll(async () => (await getSeriesNames()).join(), { timeout: 30_000 })
      .toMatch(/Trams.*Buses/);
    await expectAccessible(page);
    await page.getByText('Two periods').click();
    await page.getByTestId('comparison').getByText('8 Mar 2024 – 14 Mar 2024').waitFor();
    await page.getByRole('link', { name: 'Favor 16.7%' }).click();
    await waitForPostCount(page, 70);
  });

  test('the trend page downloads a printable report, and links to the change analysis', async () => {
    const page = await openPage('/trend?topic=1&every=1d');
    await page.getByRole('button', { name: 'Report' }).click();
    const report = await downloadFile(page, page.getByRole('link', { name: '中文' }));
    await page.getByRole('link', { name: 'See why it moved' }).click();
    await page.getByRole('heading', { name: 'What sets each side apart' }).waitFor();
    await page.goto('about:blank');
    await page.setContent(report);
    expect(await page.title()).toBe('Trams：舆情报告');
    await expectAccessible(page);
    const pages = String(await page.pdf({ preferCSSPageSize: true })).match(/\/Type \/Page\b/g);
    expect(pages.length).toBeLessThanOrEqual(5);
  });
});
