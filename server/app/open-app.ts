import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { locateModel } from '../../workers/jobs/stance/locate.ts';
import { createLocalTransport } from '../../workers/transports/local.ts';
import { generateSecret } from '../admin/accounts/credentials.ts';
import type { App, Events } from '../platform/app.ts';
import { readNamedValue, writeNamedValue } from '../platform/database/named-values.ts';
import { openStore, type Store } from '../platform/database/store.ts';
import { createLogger } from '../platform/logger.ts';
import type { Settings } from '../platform/settings.ts';

/** The key is kept in the store, so that every backup contains it. */
async function loadPseudonymKey(store: Store): Promise<Buffer> {
  const storedKey = await readNamedValue<string>(store, 'pseudonymKey');
  if (storedKey) return Buffer.from(storedKey, 'hex');
  const key = randomBytes(32);
  await writeNamedValue(store, 'pseudonymKey', key.toString('hex'));
  return key;
}

export async function openApp(settings: Settings, file: string): Promise<App> {
  const log = createLogger(settings.logLevel);
  const model = await locateModel(settings.model);
  const store = await openStore(file, settings.storeMb);
  const { amqpUrl } = settings;
  const createRabbitmq =
    amqpUrl && (await import('../../workers/transports/rabbitmq.ts')).createRabbitmqTransport;
  return {
    settings,
    store,
    jobs: createRabbitmq
      ? await createRabbitmq(amqpUrl, model.id, log)
      : createLocalTransport(model, settings.workers),
    model,
    pseudonymKey: await loadPseudonymKey(store),
    secrets: { setup: generateSecret(), commandLine: generateSecret() },
    events: new EventEmitter<Events>().setMaxListeners(0),
    log,
  };
}

export async function closeApp(app: App): Promise<void> {
  await app.jobs.close();
  await app.store.close();
}
