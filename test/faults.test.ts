import { expect, test } from 'vitest';
import { FAULTS, runFaults } from '../scripts/evaluate/faults/run.ts';
import { generateSamplePosts, loadSampleTopics } from '../server/ingestion/sample/generate.ts';
import { isAnyProgramMissing } from './support/services.ts';

// Windows has no SIGSTOP.
test.skipIf(
  process.platform === 'win32' || isAnyProgramMissing('mongod', 'redis-server', 'rabbitmq-server'),
)(
  'after one fault of each kind, every post is stored once with the score of a fault-free run',
  { timeout: 400_000 },
  async () => {
    const [sample] = await loadSampleTopics();
    const posts = generateSamplePosts(sample, Date.now())
      .slice(0, 400)
      .map((post, index) => ({ ...post, text: `${post.text} (${index})` }));
    const faults = Object.keys(FAULTS).length;
    expect(await runFaults({ posts, target: sample.target, faults, seed: 1 })).toEqual({
      lost: 0,
      storedTwice: 0,
      wrongScores: 0,
      crashed: 0,
    });
  },
);
