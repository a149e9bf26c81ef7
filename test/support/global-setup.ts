import {
  findOrInstallServer,
  findProgram,
  getInstallHint,
  SERVERS,
} from '../../scripts/services/programs.ts';

/** Installs the servers that tests need once, so that parallel test files do not race to do it. */
export default function provisionServices() {
  for (const server of SERVERS) findOrInstallServer(server);
  const skipMessage = [...SERVERS, 'chromium']
    .filter((program) => !findProgram(program))
    .map((program) => `Tests that need ${program} are skipped. ${getInstallHint(program)}`)
    .join('\n');
  if (!skipMessage) return;
  if (process.env.CI === 'true')
    throw new Error(`${skipMessage}\nUnder CI=true, a skip is a failure.`);
  // Printed at teardown, so that it is the last output.
  return () => console.warn(`\n${skipMessage}`);
}
