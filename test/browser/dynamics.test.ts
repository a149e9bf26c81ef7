import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeInBrowser, expectAccessible, startBrowser } from '../support/browser.ts';
import { startTestServer } from '../support/server.ts';

describeInBrowser('the group dynamics page', () => {
  let browser, server;
  beforeAll(async () => {
    browser = await startBrowser();
    server = await startTestServer({ background: false });
    await server.addScoredTopic(
      Array.from({ length: 50 }, (_, index) => ({
        id: index + 1,
        text: `trams ${index}`,
        author: `a${index}`,
        postedAt: '2024-03-01T10:00:00Z',
        stance: index < 25 ? 'against' : 'favor',
        probabilities: { favor: index / 49, neutral: 0, against: 1 - index / 49 },
      })),
    );
  });
  afterAll(() => Promise.all([browser.stop(), server.stop()]));

  test('shows the outcome, follows the epsilon sweep and slider, and animates the rounds', async () => {
    const page = await browser.openPage(server, '/dynamics?epsilon=0.4', { role: 'analyst' });
    await page.getByText('A simulation, not a prediction').waitFor();
    await page.getByText('50% at −0.39').waitFor();
    await expectAccessible(page);

    await page.getByRole('button', { name: 'ε 0.10: Fragmentation' }).click();
    await page.getByText('scatter into three or more groups').waitFor();
    await page.getByRole('slider', { name: 'How far authors listen' }).press('End');
    await page.getByText('100% at 0.00').waitFor();
    expect(new URL(page.url()).searchParams.get('epsilon')).toBe('1');

    await page.getByRole('slider', { name: 'Round' }).press('Home');
    await page.getByText('Round 0', { exact: true }).waitFor();
    await page.getByRole('button', { name: 'Play' }).click();
    await page.getByText(/^Round [1-9]$/).waitFor();
  });

  test('shows an empty state when a period has too few authors', async () => {
    const options = { language: 'zh', theme: 'dark', width: 390 };
    const page = await browser.openPage(server, '/dynamics?from=2024-04-01', options);
    await page.getByText('作者太少，无法模拟').waitFor();
    await page.goto('/dynamics?epsilon=0.4');
    await page.getByText('作者们分成两个互不倾听的阵营').waitFor();
    await expectAccessible(page);
  });
});
