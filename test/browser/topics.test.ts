import { afterAll, beforeAll, expect, test } from 'vitest';
import { sql } from '../../server/platform/database/sql.ts';
import {
  createTextReader,
  describeInBrowser,
  expectAccessible,
  selectOption,
  startBrowser,
} from '../support/browser.ts';
import { startTestServer } from '../support/server.ts';

const POSTS = [
  ['I love the new tram line, it is great', 'transport'],
  ['The tram is slow and far too expensive', 'transport'],
  ['Buses were late again this morning', 'transport'],
  ['The library opens on Sundays now', 'culture'],
].map(([text, board], id) => ({ id, text, board, postedAt: `2024-03-0${id + 1}T08:00Z` }));

describeInBrowser('topics', () => {
  let browser;
  let server;
  let sourceId;
  beforeAll(async () => {
    browser = await startBrowser();
    server = await startTestServer({ background: false });
    sourceId = await server.addPosts(POSTS);
  });
  afterAll(() => Promise.all([browser?.stop(), server?.stop()]));

  const getStoredTopic = async () => (await server.api('GET /api/topics'))[0];

  test('are previewed under each kind of rule, and created', async () => {
    const page = await browser.openPage(server, `/topics/new?source=${sourceId}`);
    await expect.poll(createTextReader(page, 'preview')).toContain('4 of 4 stored posts match');

    await page.getByRole('radio', { name: 'A column’s value' }).check();
    await selectOption(page, 'Column', 'board');
    await selectOption(page, 'Value', 'transport (3)');
    await expect.poll(createTextReader(page, 'preview')).toContain('3 of 4');

    await page.getByRole('radio', { name: 'Keywords' }).check();
    const keywords = page.getByRole('textbox', { name: 'Keywords' });
    await keywords.fill('tram OR (bus');
    await page.getByText('At character 9: this bracket is never closed.').waitFor();
    await keywords.fill('tram');
    await page.getByLabel('Target').fill('the tram line');
    await expect.poll(() => page.locator('[data-testid="preview"] [data-stance]').count()).toBe(2);

    await page.getByRole('button', { name: 'Create topic' }).click();
    await page.getByText('This is required.').waitFor();
    await expectAccessible(page);
    await page.getByLabel('Name', { exact: true }).fill('Trams');
    await page.getByRole('button', { name: 'Create topic' }).click();
    await page.waitForURL(/\/trend\?topic=/);
    // The zone is the source's, not the browser's.
    expect(await getStoredTopic()).toMatchObject({
      target: 'the tram line',
      timeZone: 'UTC',
      rule: { kind: 'keywords', query: 'tram', sourceId },
    });
  });

  test('are edited, rescored, paused, archived and deleted', async () => {
    const page = await browser.openPage(server, '/topics', { language: 'zh', theme: 'dark' });
    const clickButton = (name) => page.getByRole('button', { name, exact: true }).last().click();
    await clickButton('编辑');
    await page.getByLabel('立场对象').fill('trams');
    await page.getByText('会重新为该话题的全部帖子评分').waitFor();
    await clickButton('保存');
    await page.waitForURL('/topics');
    expect(await getStoredTopic()).toMatchObject({
      target: 'trams',
      rule: { query: 'tram', sourceId },
    });

    await server.app.store.run(sql`UPDATE topics SET model = 'an earlier model'`);
    server.app.events.emit('topics');
    await page.getByText('重新评分中').waitFor();
    await expectAccessible(page);
    await clickButton('重新评分');
    await page.getByRole('dialog').getByRole('button', { name: '重新评分' }).click();
    await expect.poll(getStoredTopic).toMatchObject({ outdated: false });

    await clickButton('暂停');
    await expect.poll(getStoredTopic).toMatchObject({ state: 'paused' });
    await clickButton('归档');
    await expect.poll(getStoredTopic).toMatchObject({ state: 'archived' });
    await clickButton('删除');
    await page.getByRole('dialog').getByRole('button', { name: '删除' }).click();
    await page.getByText('还没有话题').waitFor();
  });
});
