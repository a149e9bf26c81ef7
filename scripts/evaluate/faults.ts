/** Fault injection while real posts stream from MongoDB and Redis. */
import { Command } from 'commander';
import { readPosts } from '../datasets.ts';
import { type Post, runFaults } from './faults/run.ts';

const command = new Command('evaluate faults')
  .argument('<data>', 'a directory with posts/')
  .option('--posts <count>', 'the number of posts', Number, 20_000)
  .option('--faults <count>', 'the number of faults', Number, 56)
  .option('--seed <seed>', 'determines their order and timing', Number, 1)
  .option('--small-disk <directory>', 'a small separate file system, which the run may fill')
  .parse();
const options = command.opts<{ posts: number; faults: number; seed: number; smallDisk?: string }>();

const posts = ['en-airline', 'zh-maoyan-film'].flatMap((name) =>
  readPosts<Post>(command.args[0] as string, name).slice(0, options.posts / 2),
);
const outcome = await runFaults({ ...options, posts, target: 'the service', log: console.error });
console.log(`${posts.length} posts, ${options.faults} faults:`, outcome);
process.exitCode = Object.values(outcome).some(Boolean) ? 1 : 0;
