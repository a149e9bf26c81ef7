import { fileURLToPath } from 'node:url';

/** True when running the TypeScript source (tests, scripts) and not the build in `dist/`. */
export const isRunningFromSource = import.meta.url.endsWith('.ts');

const root = new URL(isRunningFromSource ? '../' : '../../', import.meta.url);

/** The absolute path of a file that ships with the package, such as `models/stance`. */
export function resolvePackagePath(relative: string): string {
  return fileURLToPath(new URL(relative, root));
}
