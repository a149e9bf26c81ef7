import { type Logger, pino } from 'pino';
import type { Settings } from './settings.ts';

/** An error's other properties can hold a connection string or a post, so they are omitted. */
function serializeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  return { type: error.name, message: error.message, stack: error.stack };
}

/** JSON lines on stderr. */
export function createLogger(level: Settings['logLevel']): Logger {
  return pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: serializeError },
    },
    process.stderr,
  );
}
