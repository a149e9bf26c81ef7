import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { resolvePackagePath } from '../../common/package-root.ts';
import {
  describeInBrowser,
  expectAccessible,
  selectOption,
  startBrowser,
} from '../support/browser.ts';
import { startTestServer } from '../support/server.ts';

describeInBrowser('the import page', () => {
  let browser;
  let server;
  beforeAll(async () => {
    browser = await startBrowser();
    server = await startTestServer({ background: false });
  });
  afterAll(async () => {
    await browser?.stop();
    await server?.stop();
  });

  const selectFile = (page, name, content) =>
    page
      .locator('input[type=file]')
      .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
  const getRowCounts = (page) => page.locator('.account-number').allTextContents();

  test("a collector's file is detected and imported, and links to the topic form", async () => {
    const page = await browser.openPage(server, '/import', {
      language: 'zh',
      theme: 'dark',
      width: 390,
    });
    await selectFile(page, '空.csv', '');
    await page.getByText('文件中没有数据行。').waitFor();
    await expectAccessible(page);

    await selectFile(
      page,
      '地铁.csv',
      await readFile(resolvePackagePath('test/fixtures/formats/weibo-search.csv')),
    );
    await page.getByText('已识别为 weibo-search').waitFor();
    await page.getByText('评分内容： 新线今天开通').last().waitFor();
    await expectAccessible(page);
    await page.getByRole('button', { name: /^导\s?入$/ }).click();
    await page.getByRole('heading', { name: '导入完成' }).waitFor();
    expect(await getRowCounts(page)).toEqual(['4', '4', '0', '0', '0']);
    await expectAccessible(page);

    await page.getByRole('button', { name: '用这些帖子创建话题' }).click();
    await page.waitForURL('**/topics/new?source=1');
    await page.getByText('Asia/Shanghai').waitFor();
  });

  test('unknown columns are mapped once, rejected rows download, and an import is deleted', async () => {
    const page = await browser.openPage(server, '/import', { role: 'operator' });
    const file = 'Wann;Bemerkung\n03/05/2024 08:30;<img src=x> & <i>\nnie;zwei\n';
    await selectFile(page, 'notes.csv', file);
    await page.getByText('Choose the columns that hold the text and the time.').waitFor();
    const importButton = page.getByRole('button', { name: 'Import', exact: true });
    expect(await importButton.isDisabled()).toBe(true);
    await selectOption(page, 'Text', /^Bemerkung/);
    await selectOption(page, 'Time', /^Wann/);
    await page.getByText('could have the day or the month first').waitFor();
    await selectOption(page, 'Read 03/05/2024 as', '3 May (day first)');
    await page.getByRole('cell', { name: '3 May 2024' }).waitFor();
    await expectAccessible(page);
    await importButton.click();
    await page.getByRole('heading', { name: 'Imported' }).waitFor();
    expect(await getRowCounts(page)).toEqual(['2', '1', '0', '0', '1']);

    const download = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Download rejected rows', exact: true }).click();
    expect(await readFile(await (await download).path(), 'utf8')).toMatch(/^3,"The time “nie”/m);

    await page.getByRole('button', { name: 'Delete the import of notes.csv' }).click();
    await page.getByRole('button', { name: 'Delete', exact: true }).click();
    await page.getByRole('link', { name: 'notes.csv', exact: true }).waitFor({ state: 'detached' });
    await selectFile(page, 'more notes.csv', file);
    await page.getByText('Read with the chosen columns').waitFor();
  });
});
