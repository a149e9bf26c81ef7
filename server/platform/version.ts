import { readFileSync } from 'node:fs';
import { resolvePackagePath } from '../../common/package-root.ts';

export const VERSION: string = JSON.parse(
  readFileSync(resolvePackagePath('package.json'), 'utf8'),
).version;
