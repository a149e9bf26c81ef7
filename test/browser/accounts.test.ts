import { afterAll, beforeAll, expect, test } from 'vitest';
import { createTokenClient } from '../../server/cli/api-client.ts';
import { sql } from '../../server/platform/database/sql.ts';
import {
  createTextReader,
  describeInBrowser,
  expectAccessible,
  startBrowser,
} from '../support/browser.ts';
import { PASSWORD, startTestServer } from '../support/server.ts';

describeInBrowser('accounts', () => {
  let browser;
  let server;
  beforeAll(async () => {
    browser = await startBrowser();
    server = await startTestServer({ background: false });
  });
  afterAll(() => Promise.all([browser?.stop(), server?.stop()]));

  test('a user signs in, changes their password, creates a token and signs out', async () => {
    const page = await browser.openPage(server, '/account', { role: null, language: 'zh' });
    const clickButton = (name) => page.getByRole('button', { name, exact: true }).click();
    await page.getByLabel('用户名').fill('analyst');
    await page.getByLabel('密码', { exact: true }).fill('not the password');
    await clickButton('登录');
    await page.getByText('用户名或密码不正确。').waitFor();
    await expectAccessible(page);
    await clickButton('English');
    await page.getByLabel('Password', { exact: true }).fill(PASSWORD);
    await clickButton('Sign in');

    await page.getByLabel('Current password').fill('not the password');
    await page.getByLabel('New password').fill('another password');
    await clickButton('Change password');
    await page.getByText('This is not your current password.').waitFor();
    await page.getByLabel('Current password').fill(PASSWORD);
    await clickButton('Change password');
    await page.getByText('Password changed').waitFor();

    await page.getByLabel('What it is for').fill('notebook');
    await clickButton('Create a token');
    const tokenApi = createTokenClient(server.url, await createTextReader(page, 'secret')());
    expect((await tokenApi('GET /api/session')).user.name).toBe('analyst');
    await expectAccessible(page);
    await page
      .getByRole('row', { name: /^notebook/ })
      .getByRole('button')
      .click();
    await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
    await expect.poll(() => tokenApi('GET /api/session')).toMatchObject({ user: null });

    expect(await page.getByRole('link', { name: 'Users' }).count()).toBe(0);
    await page.goto('/users');
    await page.getByText('This page needs the admin role').waitFor();
    await clickButton('Sign out');
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  });

  test('the audit log displays an actor named __proto__', async () => {
    const insertEntry = sql`INSERT INTO audit (happened_at, actor, action, detail)
                      VALUES (${Date.now()}, '__proto__', 'session.start', '{}')`;
    await server.app.store.run(insertEntry);
    const page = await browser.openPage(server, '/audit');
    await page.getByRole('row', { name: /__proto__ Sign-in succeeded/ }).waitFor();
  });

  test('an admin manages users, and the changes are audited', async () => {
    const page = await browser.openPage(server, '/users', { theme: 'dark', width: 390 });
    const dialog = page.getByRole('dialog');
    const row = page.getByRole('row', { name: /^colleague/ });
    await page.getByRole('button', { name: 'Add a user' }).click();
    await dialog.getByLabel('User name').fill('colleague');
    await dialog.getByLabel('Password', { exact: true }).fill(PASSWORD);
    await expectAccessible(page);
    await dialog.getByRole('button', { name: 'Save' }).click();

    await row.getByRole('button', { name: 'Edit' }).click();
    await dialog.getByRole('radio', { name: /^Operator/ }).check();
    await dialog.getByRole('button', { name: 'Save' }).click();
    await dialog.waitFor({ state: 'hidden' });
    expect(await row.innerText()).toContain('Operator');
    await expectAccessible(page);
    await row.getByRole('button', { name: 'Delete' }).click();
    await dialog.getByRole('button', { name: 'Delete' }).click();
    await row.waitFor({ state: 'hidden' });

    await page.getByRole('button', { name: 'Menu' }).click();
    await page.getByRole('link', { name: 'Audit log' }).click();
    await page
      .getByRole('row', { name: /admin What User deleted Detail user colleague/ })
      .waitFor();
    await expectAccessible(page);
  });

  test('an ended session returns to the sign-in page', async () => {
    const page = await browser.openPage(server, '/account', { role: 'operator' });
    await page.getByText('API tokens').waitFor();
    await page.context().clearCookies();
    await expect.poll(() => page.getByRole('heading', { level: 1 }).innerText()).toBe('Sign in');
  });
});
