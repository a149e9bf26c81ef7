import { once } from 'node:events';
import { locateModel } from '../../workers/jobs/stance/locate.ts';
import { createLocalTransport } from '../../workers/transports/local.ts';
import { readSettings } from '../platform/settings.ts';

export async function printScores(file: string, target?: string): Promise<void> {
  const { model, workers } = readSettings();
  await using jobs = createLocalTransport(await locateModel(model), workers);
  // The model loads in its own process while this one reads the file.
  const loaded = jobs.run('stance', { pairs: [] }, new AbortController().signal);
  const [{ scoreFile }] = await Promise.all([import('../scoring/score-file.ts'), loaded]);
  for await (const lines of scoreFile(jobs, file, target)) {
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
  }
}
