/** `npm run bench NAME ...` runs scripts/bench/NAME.ts, and `npm run evaluate NAME ...` likewise. */
import { existsSync, globSync } from 'node:fs';
import { basename } from 'node:path';
import { buildPackage, getCheckoutPath, installPackages, runNode } from './checkout.ts';

const [kind = '', ...args] = process.argv.slice(2);
const names = globSync('*.ts', { cwd: getCheckoutPath('scripts', kind) }).map((file) =>
  basename(file, '.ts'),
);
const [first = ''] = args;
const isNamed = names.includes(first) || (/^\w[\w-]*$/.test(first) && !existsSync(first));
const name = isNamed ? args.shift() : kind === 'bench' && 'scoring';

if (!name || !names.includes(name)) {
  console.error(`Usage: npm run ${kind} NAME [data directory]\nNames: ${names.join(', ')}`);
  process.exit(1);
}
installPackages();
buildPackage();
process.exitCode = runNode([`scripts/${kind}/${name}.ts`, ...args]) ? 0 : 1;
