/** Runs the linters, the type checker and every test. With arguments, runs only vitest with them. */
import { existsSync, rmSync } from 'node:fs';
import {
  buildPackage,
  getCheckoutPath,
  installPackages,
  readJson,
  resolveCommand,
  runNode,
} from './checkout.ts';

type Report = Partial<Record<'numPassedTests' | 'numFailedTests' | 'numPendingTests', number>>;

const REPORT_FILE = getCheckoutPath('.vitest/report.json');
const vitestArgs = process.argv.slice(2);

function runCheck(name: string, args: string[]): boolean {
  console.log(`Checking ${name}…`);
  const passed = runNode(args);
  if (!passed) console.error(`Failed: ${name}`);
  return passed;
}

function runTests() {
  rmSync(REPORT_FILE, { force: true });
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile=${REPORT_FILE}`];
  const env = { ...process.env, STANCEVANE_TEST_WEB: getCheckoutPath('dist/web') };
  const succeeded = runNode([resolveCommand('vitest'), 'run', ...reporters, ...vitestArgs], {
    env,
  });
  const report = existsSync(REPORT_FILE) ? readJson<Report>(REPORT_FILE) : {};
  return {
    passed: report.numPassedTests ?? 0,
    // A file that fails to load, or an unhandled error, fails no single test.
    failed: report.numFailedTests || Number(!succeeded),
    skipped: report.numPendingTests ?? 0,
  };
}

installPackages();
buildPackage();
const checks = vitestArgs.length
  ? []
  : [
      runCheck('lint', [resolveCommand('biome', '@biomejs/biome'), 'check', '--error-on-warnings']),
      runCheck('layers', ['scripts/check-layers.ts']),
      runCheck('types', [resolveCommand('tsc', 'typescript')]),
    ];
const tests = runTests();
const failed = tests.failed + checks.filter((passed) => !passed).length;
const hasForbiddenSkip = tests.skipped > 0 && process.env.CI === 'true';

if (hasForbiddenSkip) console.error('Under CI=true, a skip is a failure.');
console.log(
  `${tests.passed} passed, ${failed} failed${tests.skipped ? `, ${tests.skipped} skipped` : ''}`,
);
process.exitCode = failed || hasForbiddenSkip ? 1 : 0;
