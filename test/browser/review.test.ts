import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  createTextReader,
  describeInBrowser,
  expectAccessible,
  startBrowser,
} from '../support/browser.ts';
import { generateBiasedPredictions } from '../support/review.ts';
import { startTestServer } from '../support/server.ts';

describeInBrowser('review', () => {
  const posts = generateBiasedPredictions({ days: 8, perDay: 60, getShares: () => [0.6, 0.1] });
  const KEY_BY_STANCE = { favor: '1', neutral: '2', against: '3' };
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  let server: Awaited<ReturnType<typeof startTestServer>>;

  beforeAll(async () => {
    browser = await startBrowser();
    server = await startTestServer({ background: false });
    await server.addScoredTopic(posts.map(({ truth, ...post }) => post));
  });
  afterAll(async () => {
    await browser.stop();
    await server.stop();
  });

  const getDisplayedText = (page) =>
    page.getByTestId('to-label').locator('> .post-text').innerText();

  test('a sample is labelled by keyboard, and the trend then shows corrected shares', async () => {
    const page = await browser.openPage(server, '/trend', { role: 'analyst' });
    await expect.poll(createTextReader(page, 'estimate')).toContain('unchecked');
    await page.getByTestId('estimate').getByRole('link').click();
    await page.getByRole('button', { name: 'Draw 50 posts' }).click();

    const firstText = await getDisplayedText(page);
    expect(await page.getByTestId('to-label').innerText()).not.toMatch(/Favor|Neutral|Against/);
    await page.keyboard.press('3');
    await expect.poll(createTextReader(page, 'progress')).toBe('1 of 50 labelled');
    await page.keyboard.press('u');
    await expect.poll(createTextReader(page, 'progress')).toBe('0 of 50 labelled');
    expect(await getDisplayedText(page)).toBe(firstText);
    await expectAccessible(page);

    for (let labelledCount = 0; labelledCount < 50; labelledCount++) {
      const text = await getDisplayedText(page);
      await page.keyboard.press(KEY_BY_STANCE[posts.find((post) => post.text === text).truth]);
    }
    await expect.poll(createTextReader(page, 'progress')).toBe('50 of 50 labelled');
    await page.getByText(/The model is right on \d+% of the sample/).waitFor();

    await page.goBack();
    await expect.poll(createTextReader(page, 'estimate')).toContain('from 50 random labels');
    await page.getByRole('button', { name: 'Show uncorrected' }).click();
    await expect.poll(createTextReader(page, 'estimate')).toContain('not corrected');
  });

  test('a listed post is corrected inline, and the correction is undone', async () => {
    const page = await browser.openPage(server, '/posts?maxConfidence=0.45&stance=neutral');
    const text = await page
      .getByTestId('post')
      .filter({ hasText: 'Model' })
      .locator('p')
      .first()
      .innerText();
    await page.goto(`/posts?text=${encodeURIComponent(text.split(' ')[1])}`);
    const post = page.getByTestId('post').filter({ hasText: text });
    await post.getByRole('button', { name: 'Change stance' }).click();
    await post.getByRole('button', { name: 'Change to Against' }).click();
    await post.getByText('Set by an analyst').waitFor();
    expect(await post.locator('[data-stance]').innerText()).toBe('Against');
    await post.getByRole('button', { name: 'Undo' }).click();
    await expect.poll(() => post.locator('[data-stance]').innerText()).toBe('Neutral');
  });

  test('on a phone in Chinese, low-confidence posts are corrected and labels imported', async () => {
    const options = { language: 'zh', theme: 'dark', width: 390 };
    const page = await browser.openPage(server, '/review?mode=correction', options);
    const firstText = await getDisplayedText(page);
    await page.getByRole('button', { name: '跳过' }).click();
    expect(await getDisplayedText(page)).not.toBe(firstText);
    await page.getByRole('button', { name: '反对' }).click();
    await expect.poll(createTextReader(page, 'progress')).toBe('已更正 1 条');
    await expectAccessible(page);

    await page.getByRole('button', { name: '导入标注' }).click();
    const buffer = Buffer.from(`帖子ID,立场\n${posts[0].id},支持\n无此帖,反对\n`);
    const file = { name: '标注.csv', mimeType: 'text/csv', buffer };
    await page.locator('input[type=file]').setInputFiles(file);
    await expect.poll(() => page.getByRole('alert').innerText()).toMatch(/更正: 1\s+未导入.*: 1/);
  });
});
