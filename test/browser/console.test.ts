import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sql } from '../../server/platform/database/sql.ts';
import { expectAccessible, startBrowser } from '../support/browser.ts';
import { startTestServer } from '../support/server.ts';
import { isAnyProgramMissing, startMongo } from '../support/services.ts';
import { buildPost } from '../support/sources.ts';

describe.skipIf(isAnyProgramMissing('chromium', 'mongod'))('the console', () => {
  let browser, server, mongo;

  beforeAll(async () => {
    browser = await startBrowser();
    [server, mongo] = await Promise.all([startTestServer(), startMongo()]);
    const buildDatedPost = (day) =>
      buildPost(day, { postedAt: `2024-03-0${day}T12:00:00Z`, stance: 'favor' });
    await server.addScoredTopic([buildDatedPost(1), buildDatedPost(2), buildDatedPost(3)]);
  });
  afterAll(() => Promise.all([browser?.stop(), server?.stop(), mongo?.stop()]));

  test('an operator retries a failure, downloads a date range, and sends results to MongoDB', async () => {
    await server.app.store.run(sql`
      UPDATE topic_posts SET status = 'failed', failure = 'The worker ended.', model_stance = NULL
      WHERE post_id = (SELECT min(post_id) FROM topic_posts)`);
    const page = await browser.openPage(server, '/console', { role: 'operator' });
    const clickButton = (name) => page.getByRole('button', { name, exact: true }).click();
    const scoringRow = page.getByRole('row', { name: 'Rescore: Trams' });
    await page.getByText('The worker ended.').waitFor();
    await clickButton('Pause: Trams');
    await scoringRow.getByText('Paused').waitFor();
    await clickButton('Retry: Trams');
    await page.getByText('No post has failed.').waitFor();
    await expect.poll(() => scoringRow.getByRole('link').allInnerTexts()).toEqual(['2', '1']);
    await clickButton('Resume: Trams');
    await expect.poll(() => scoringRow.getByRole('link').allInnerTexts()).toEqual(['3', '0']);

    await page.getByLabel('From', { exact: true }).fill('2024-03-02');
    await page.keyboard.press('Enter');
    await page.getByText('Matching posts: 2').waitFor();
    const downloadEvent = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Download' }).click();
    const file = await text(await (await downloadEvent).createReadStream());
    expect(file.match(/Post \d/g)).toEqual(['Post 3', 'Post 2']);

    await clickButton('Send to MongoDB');
    await page.getByLabel('Address').fill(mongo.url);
    await page.getByLabel('Database').fill('results');
    await page.getByLabel('Collection').fill('trams');
    await clickButton('Send');
    const sinkRow = page.getByRole('row', { name: 'results.trams' });
    await sinkRow.getByText('Sent', { exact: true }).waitFor();
    await sinkRow.getByRole('cell', { name: '3', exact: true }).waitFor();
    await expectAccessible(page);
  });

  test('it fits a phone, in Chinese and the dark theme', async () => {
    const options = { role: 'operator', language: 'zh', theme: 'dark', width: 390 };
    const page = await browser.openPage(server, '/console', options);
    await page.getByRole('button', { name: '重新评分: Trams' }).waitFor();
    await expectAccessible(page);
  });
});
