import { afterAll, beforeAll, expect, test } from 'vitest';
import { generateHourlyPosts, repeatHour, startWebhookServer } from '../support/alerts.ts';
import {
  describeInBrowser,
  expectAccessible,
  selectOption,
  startBrowser,
} from '../support/browser.ts';
import { startTestServer } from '../support/server.ts';

describeInBrowser('alerts and channels', () => {
  let browser, server, webhook;
  beforeAll(async () => {
    browser = await startBrowser();
    [server, webhook] = await Promise.all([startTestServer(), startWebhookServer()]);
    await server.addScoredTopic(
      generateHourlyPosts([...repeatHour(16, 120, 0.3), ...repeatHour(3, 120, 0.6)]),
    );
  });
  afterAll(() => Promise.all([browser.stop(), server.stop(), webhook.stop()]));

  test('an admin adds a channel, tests it, and edits it without seeing its URL', async () => {
    await expect.poll(() => server.api('GET /api/alerts')).toHaveLength(1);
    const page = await browser.openPage(server, '/channels');
    await page.getByRole('button', { name: 'Add a channel' }).click();
    await page.getByLabel('Name', { exact: true }).fill('Press desk');
    await selectOption(page, 'Kind', 'DingTalk');
    await page.getByLabel('Webhook address').fill('not an address');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByText('Give an address that starts with').waitFor();
    await page.getByLabel('Webhook address').fill(`${webhook.url}/robot`);
    await page.getByRole('button', { name: 'Save' }).click();

    await page.getByRole('button', { name: 'Edit' }).click();
    await page.getByText('never shown again').waitFor();
    await selectOption(page, 'Daily brief', '00:00');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByText('00:00 Europe/Berlin').waitFor();
    await page.getByRole('button', { name: 'Send test' }).click();
    await page.getByText('The test message was sent.').waitFor();
    expect(webhook.requests[0].body.text.content).toContain('This channel works');
    await expectAccessible(page);
  });

  test('an operator adds a rule, and its alert is listed, sent and marked', async () => {
    const page = await browser.openPage(server, '/alerts', { role: 'operator' });
    await page.getByText(/^Against rose from/).waitFor();
    await page.getByRole('button', { name: 'Add a rule' }).click();
    await page.getByLabel('Share (%)').fill('57');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByText(/^Against is at .*, above 57%/).waitFor();
    await expect.poll(() => webhook.requests.at(-1)?.raw).toContain('above 57%');
    await expectAccessible(page);

    await page.getByRole('switch', { name: 'Against above 57%' }).click();
    await page.getByText(/Ended/).waitFor();
    await page.goto('/trend?every=1d');
    const tooltip = page.getByText(/Alert: Against rose from/);
    const chart = page.locator('.chart [role=img]').first();
    let x = 0;
    await expect
      .poll(async () => {
        x = (x + 53) % 800;
        await chart.hover({ position: { x, y: 150 } });
        return tooltip.count();
      })
      .toBe(1);
  });

  test('choosing another topic shows its alerts immediately', async () => {
    const posts = [
      { id: 'quiet', text: 'calm', postedAt: '2024-03-05T08:30:00Z', stance: 'favor' },
    ];
    const { id } = await server.addScoredTopic(posts, { name: 'Ferries' });
    const page = await browser.openPage(server, '/alerts?topic=1');
    await page.getByText(/^Against rose from/).waitFor();
    await selectOption(page, 'Topic', 'Ferries');
    await page.getByText('No alert so far').waitFor();
    expect(page.url()).toContain(`topic=${id}`);
  });

  test('both pages fit a phone, in Chinese and the dark theme', async () => {
    const page = await browser.openPage(server, '/alerts?topic=1', {
      language: 'zh',
      theme: 'dark',
      width: 390,
    });
    await page.getByText(/^反对占比从/).waitFor();
    await expectAccessible(page);
    await page.goto('/channels');
    await page.getByText('最近的消息').waitFor();
    await expectAccessible(page);
    await page.getByRole('button', { name: '删除' }).click();
    await page.getByRole('dialog').getByRole('button', { name: '删除' }).click();
    await page.getByText('还没有通知渠道').waitFor();
  });
});
