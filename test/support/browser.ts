import { execFile } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { promisify } from 'node:util';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished } from 'vitest';
import { resolvePackagePath } from '../../common/package-root.ts';
import { CHROMIUM_FLAGS } from './chromium-flags.ts';
import { createTemporaryDirectory, PASSWORD } from './server.ts';
import { findChromium, isAnyProgramMissing } from './services.ts';

export const describeInBrowser = describe.skipIf(isAnyProgramMissing('chromium'));

/** Builds in a child process, because the test runner's NODE_ENV selects a development build. */
async function buildDashboard() {
  const outputDirectory = await createTemporaryDirectory();
  await promisify(execFile)(
    process.execPath,
    ['node_modules/vite/bin/vite.js', 'build', '--outDir', outputDirectory, '--logLevel', 'error'],
    { cwd: resolvePackagePath('.'), env: { ...process.env, NODE_ENV: 'production' } },
  );
  return outputDirectory;
}

/** Call before `startTestServer`, which serves the dashboard that this function builds. */
export async function startBrowser() {
  const buildDirectory = process.env.STANCEVANE_TEST_WEB ? undefined : await buildDashboard();
  if (buildDirectory) process.env.STANCEVANE_TEST_WEB = buildDirectory;
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS });

  /** The current test fails if the returned page logs an error. `role: null` skips sign-in. */
  async function openPage(server, path, options = {}) {
    const { role = 'admin', language = 'en', theme = 'light', width = 1280 } = options;
    const context = await browser.newContext({
      baseURL: server.url,
      locale: { en: 'en-GB', zh: 'zh-CN' }[language],
      timezoneId: 'Europe/Berlin',
      colorScheme: theme,
      reducedMotion: 'reduce',
      viewport: { width, height: 900 },
    });
    context.setDefaultTimeout(45_000);
    if (role) {
      const data = { name: role, password: PASSWORD };
      await context.request.post('/api/session', { data, failOnStatusCode: true });
    }
    const page = await context.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on('console', (message) => {
      // Chromium logs every 4xx response, even if the page handles it.
      const isClientError = /status of 4\d\d/.test(message.text());
      if (message.type() === 'error' && !isClientError) errors.push(message.text());
    });
    onTestFinished(async () => {
      const loggedErrors = [...errors];
      await context.close();
      expect(loggedErrors).toEqual([]);
    });
    await page.goto(path);
    return page;
  }

  async function stop() {
    await browser.close();
    if (!buildDirectory) return;
    delete process.env.STANCEVANE_TEST_WEB;
    await rm(buildDirectory, { recursive: true });
  }

  return { openPage, stop };
}

/** Selects `option` in the combobox named `label`. */
export async function selectOption(page, label, option) {
  await page.getByRole('combobox', { name: label, exact: true }).click();
  await page.getByRole('option', { name: option, exact: true }).click();
}

/** Clicks the trend chart at bucket `index`: 0 is the first, and -1 the last. */
export async function clickTrendBucket(page, index) {
  const chart = page.getByTestId('trend-chart');
  const bucketCount = Number(await page.locator('.trend-chart > input').getAttribute('max')) + 1;
  const [left, right] = [44, (await chart.boundingBox()).width - 16];
  const x = left + ((right - left) * (((index + bucketCount) % bucketCount) + 0.5)) / bucketCount;
  await chart.click({ position: { x, y: 150 } });
}

/** Returns a function, for `expect.poll`, that reads the text of the element with `testId`. */
export const createTextReader = (page, testId) => () => page.getByTestId(testId).innerText();

/** Once `page` has loaded, asserts no serious or critical axe violation and no horizontal overflow. */
export async function expectAccessible(page) {
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  const findings = violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  expect(findings).toEqual([]);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect(overflow).toBeLessThanOrEqual(0);
}
