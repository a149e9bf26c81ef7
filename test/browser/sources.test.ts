import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { expectAccessible, selectOption, startBrowser } from '../support/browser.ts';
import { startTestServer } from '../support/server.ts';
import { isAnyProgramMissing, startRedis } from '../support/services.ts';

describe.skipIf(isAnyProgramMissing('chromium', 'redis-server'))('the sources page', () => {
  let browser, server, service;

  beforeAll(async () => {
    browser = await startBrowser();
    [server, service] = await Promise.all([startTestServer(), startRedis()]);
    const redis = new Redis(service.url);
    const buildEntry = (index) =>
      JSON.stringify({ said: `Trams are great ${index}`, when: 1709627400 + index });
    await redis.rpush('spider:items', buildEntry(1), buildEntry(2), buildEntry(3));
    redis.disconnect();
  });
  afterAll(() => Promise.all([browser?.stop(), server?.stop(), service?.stop()]));

  test('an operator tests a list, maps its columns, reads it, and deletes it', async () => {
    const page = await browser.openPage(server, '/sources', { role: 'operator' });
    const clickButton = (name) => page.getByRole('button', { name }).click();
    await clickButton('Connect a source');
    await page.getByRole('radiogroup').getByText('Redis').click();
    await page.getByLabel('Address').fill('127.0.0.1');
    await page.getByLabel('Key').fill('spider');
    await clickButton('Test connection');
    await page.getByText('Write an address such as redis://').waitFor();

    await page.getByLabel('Address').fill(service.url);
    await clickButton('Test connection');
    await clickButton('spider:items');
    await selectOption(page, 'Text', /^said/);
    await selectOption(page, 'Time', /^when/);
    await page.getByRole('cell', { name: 'Trams are great 2' }).waitFor();
    await expectAccessible(page);
    await clickButton('Save and start reading');

    const row = page.getByRole('row', { name: 'spider:items' });
    await row.getByText('Up to date').waitFor();
    await row.getByRole('cell', { name: '3', exact: true }).waitFor();
    await clickButton('Pause: spider:items');
    await row.getByText('Paused').waitFor();
    await expectAccessible(page);

    await clickButton('Delete: spider:items');
    await clickButton(/^Delete$/);
    await page.getByText('No live sources yet').waitFor();
    expect(await server.api('GET /api/sources')).toEqual([]);
  });
});
