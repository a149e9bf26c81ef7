import { findProgram } from '../../scripts/services/programs.ts';

export { findChromium } from '../../scripts/services/programs.ts';
export { startMongo, startRabbit, startRedis } from '../../scripts/services/start.ts';

/**
 * For `describe.skipIf(missing('mongod', 'chromium'))`; the others are `redis-server` and
 * `rabbitmq-server`. The global setup has already installed what it can, and reports the rest.
 */
export const isAnyProgramMissing = (...programs) =>
  programs.some((program) => !findProgram(program));
