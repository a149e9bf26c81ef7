/** The entry point of a process of the local pool. */
import { createHandlers } from '../jobs/handlers.ts';
import { serveParent } from './ipc.ts';

serveParent(createHandlers(JSON.parse(process.argv[2] as string)));

// Ctrl-C and service managers signal the whole process group, but the parent must drain first.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
