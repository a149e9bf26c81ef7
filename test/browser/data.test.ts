import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readStoreVersion } from '../../server/platform/database/migrate.ts';
import { sql } from '../../server/platform/database/sql.ts';
import { describeInBrowser, expectAccessible, startBrowser } from '../support/browser.ts';
import { startTestServer } from '../support/server.ts';

const getTimestampDaysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

describeInBrowser('the data page and the API reference', () => {
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  let server: Awaited<ReturnType<typeof startTestServer>>;
  const listStoredTexts = async () =>
    (await server.app.store.all(sql`SELECT text FROM posts ORDER BY 1`)).map(({ text }) => text);

  beforeAll(async () => {
    browser = await startBrowser();
    server = await startTestServer({ background: false });
    await server.addPosts([
      { text: 'Kept', author: 'stayer', postedAt: getTimestampDaysAgo(1) },
      { text: 'Leaving', author: 'leaver', postedAt: getTimestampDaysAgo(2) },
      { text: 'Old', author: 'stayer', postedAt: getTimestampDaysAgo(90) },
    ]);
  });
  afterAll(async () => {
    await browser.stop();
    await server.stop();
  });

  test('an admin previews and confirms retention and erasure', async () => {
    const page = await browser.openPage(server, '/data');
    const dialog = page.getByRole('dialog');
    await page.getByLabel('For a period').check();
    await page.getByLabel('Days').fill('30');
    await page.getByLabel('Pseudonym', { exact: true }).last().fill('nobody');
    await page.getByRole('button', { name: 'Find author' }).click();
    await page.getByText('A pseudonym is 12 letters and digits').waitFor();
    await expectAccessible(page);

    await page.getByRole('button', { name: 'Save' }).click();
    await dialog.getByText('Delete 1 of 3 posts now?').last().waitFor();
    expect(await listStoredTexts()).toEqual(['Kept', 'Leaving', 'Old']);
    await dialog.getByRole('button', { name: 'Delete' }).click();
    await page.getByText('Posts are deleted after 30 days.').waitFor();

    await page.getByLabel('Original id').check();
    await page.getByLabel('Id in the source').fill('leaver');
    await page.getByRole('button', { name: 'Find author' }).click();
    await dialog.getByText('This deletes 1 post and 0 rejected rows.').waitFor();
    await dialog.getByRole('button', { name: 'Erase' }).click();
    await page.getByText('Erased so far: 1 author.').waitFor();
    expect(await listStoredTexts()).toEqual(['Kept']);
  });

  test('a backup downloads, in Chinese on a phone', async () => {
    const page = await browser.openPage(server, '/data', {
      language: 'zh',
      theme: 'dark',
      width: 390,
    });
    const downloadEvent = page.waitForEvent('download');
    await page.getByRole('link', { name: '下载备份' }).click();
    const download = await downloadEvent;
    const file = join(server.dataDirectory, download.suggestedFilename());
    await download.saveAs(file);
    expect(await readStoreVersion(file)).toBeGreaterThan(0);
    await expectAccessible(page);
  });

  test('the API reference finds an operation and shows its fields', async () => {
    const page = await browser.openPage(server, '/reference', { role: 'analyst' });
    await page.getByLabel('Search the API').fill('put /api/retention');
    await page.getByText('Set the retention period').click();
    expect(await page.locator('.operation pre').allInnerTexts()).toEqual([
      '{\n  days: integer | null\n}',
      '{\n  deleted: number\n}',
    ]);
    await expectAccessible(page);
  });
});
