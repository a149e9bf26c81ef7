import { afterAll, beforeAll, expect, test } from 'vitest';
import { generateAudiencePosts, generateAuthors } from '../support/audience.ts';
import {
  createTextReader,
  describeInBrowser,
  expectAccessible,
  selectOption,
  startBrowser,
} from '../support/browser.ts';
import { toJsonLines } from '../support/cli.ts';
import { startTestServer } from '../support/server.ts';

describeInBrowser('audience', () => {
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  let server: Awaited<ReturnType<typeof startTestServer>>;

  beforeAll(async () => {
    browser = await startBrowser();
    server = await startTestServer();
    await server.addScoredTopic(generateAudiencePosts());
  });
  afterAll(async () => {
    await browser.stop();
    await server.stop();
  });

  test('shows the source facets without a model', async () => {
    const page = await browser.openPage(server, '/audience', {
      role: 'analyst',
      theme: 'dark',
      width: 390,
    });
    await expect.poll(createTextReader(page, 'facet-verified')).toMatch(/\nVerified\s+25%/);
    await expect.poll(createTextReader(page, 'estimates')).toContain('No audience model');
    await page.getByText('Each group’s stance').click();
    await expect.poll(createTextReader(page, 'facet-verified')).toMatch(/n = 49\s+51%/);
    await expectAccessible(page);
  });

  test('a model trained on Chinese authors produces estimates on the page', async () => {
    const page = await browser.openPage(server, '/audience', { language: 'zh' });
    await page.getByRole('link', { name: '训练模型' }).click();
    const buffer = Buffer.from(toJsonLines(generateAuthors(120)));
    const file = { name: '作者.jsonl', mimeType: 'application/x-ndjson', buffer };
    await page.locator('input[type=file]').setInputFiles(file);
    await page.getByRole('progressbar').waitFor();
    await expect
      .poll(createTextReader(page, 'audience-model'), { timeout: 90_000 })
      .toMatch(/使用中的模型.*多数类\s+50\.0%.*集成模型\s+(8|9|10)\d\.\d%/s);
    await expectAccessible(page);

    await page.goto('/audience?from=2024-03-04');
    await expect.poll(createTextReader(page, 'estimates')).toContain('只按整个话题或单个自然月');
    await selectOption(page, '时段', '2024年3月');
    await expect
      .poll(createTextReader(page, 'facet-gender'), { timeout: 90_000 })
      .toMatch(/估计值.*女\s+(7|8|9)[05]% \S+\s+–\s+(1|2|3)[05]%/s);
    expect(await page.getByTestId('facet-age').innerText()).toContain('41-50');
    await expectAccessible(page);
  });
});
