import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeInBrowser, expectAccessible, startBrowser } from '../support/browser.ts';
import { PASSWORD, startTestServer } from '../support/server.ts';

describeInBrowser('a new install', () => {
  let browser;
  let server;
  beforeAll(async () => {
    browser = await startBrowser();
    server = await startTestServer({ users: false, background: false });
  });
  afterAll(() => Promise.all([browser?.stop(), server?.stop()]));

  test('goes from the one-time link to the sample data', async () => {
    const page = await browser.openPage(server, '/', { role: null });
    await page.getByText('open the one-time link').waitFor();

    await page.goto(`/setup?token=${server.app.secrets.setup}`);
    await page.getByLabel('User name').fill('admin');
    await page.getByLabel('Password', { exact: true }).fill('short');
    await page.keyboard.press('Enter');
    await page.getByText('Use at least 8 characters.').waitFor();
    await expectAccessible(page);
    await page.getByLabel('Password', { exact: true }).fill(PASSWORD);
    await page.keyboard.press('Enter');

    await page.getByRole('button', { name: 'Import a file' }).waitFor();
    expect(page.url()).not.toContain('token');
    await expectAccessible(page);

    const sourceId = await server.addPosts([
      { id: 1, text: 'Trams', postedAt: '2024-03-05T08:00Z' },
    ]);
    await page.getByRole('button', { name: 'Create a topic' }).click();
    await page.waitForURL(`/topics/new?source=${sourceId}`);
    await page.goBack();

    // With `background: false`, the posts stay pending.
    await page.getByRole('button', { name: 'Try sample data' }).click();
    await page.getByText('these posts are synthetic').waitFor();
    await page.getByText(/^([\d,]+) of \1 posts wait to be scored$/).waitFor();
    await page.getByText('No scored post in this bucket').waitFor();
    expect(await page.getByTestId('post').first().innerText()).toContain('Waiting to be scored');
  });
});
