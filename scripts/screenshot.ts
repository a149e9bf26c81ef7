/** Writes the README's screenshots of the trend page, from the sample data and the shipped model. */
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { build } from 'vite';
import { resolvePackagePath } from '../common/package-root.ts';
import { generateSecret } from '../server/admin/accounts/credentials.ts';
import { CHROMIUM_FLAGS } from '../test/support/chromium-flags.ts';
import { startApp } from './services/app.ts';
import { findChromium } from './services/programs.ts';
import { waitUntil } from './wait-until.ts';

const outputDirectory = process.argv[2] ?? resolvePackagePath('docs/images');
await using directory = await mkdtempDisposable(join(tmpdir(), 'stancevane-screenshot-'));
const web = join(directory.path, 'web');
const configFile = resolvePackagePath('vite.config.ts');
await build({ configFile, logLevel: 'error', build: { outDir: web } });

await using server = await startApp({ STANCEVANE_DATA: join(directory.path, 'data') }, { web });
await using browser = await chromium.launch({
  executablePath: findChromium(),
  args: CHROMIUM_FLAGS,
});
const account = { name: 'admin', password: generateSecret() };
await server.api('POST /api/users', { body: { ...account, role: 'admin' } });
const { topicIds } = await server.api('POST /api/sample', { body: { timeZone: 'UTC' } });
await waitUntil('the sample to be scored', 1800, async () =>
  (await server.api('GET /api/scoring')).topics.every(({ pending }) => !pending),
);

for (const [language, id] of Object.entries(topicIds)) {
  const page = await browser.newPage({
    baseURL: server.url,
    locale: language,
    viewport: { width: 1440, height: 1130 },
    deviceScaleFactor: 1.5,
  });
  await page.request.post('/api/session', { data: account });
  await page.goto(`/trend?topic=${id}`);
  await page.locator('[data-outcome="updated"]').waitFor();
  await page.waitForLoadState('networkidle');
  const path = join(outputDirectory, `trend-${language}.png`);
  await page.screenshot({ path });
  console.log(path);
}
