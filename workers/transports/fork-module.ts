import { fork } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { isRunningFromSource, resolvePackagePath } from '../../common/package-root.ts';

/** Starts a module of this package. `name` is its path from the root, without the extension. */
export function forkModule(name: string, args: string[], { background = false } = {}) {
  const path = resolvePackagePath(isRunningFromSource ? `${name}.ts` : `dist/${name}.js`);
  const child = fork(path, args, {
    execArgv: [],
    cwd: resolvePackagePath('.'),
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  // A lower priority keeps the server responsive while every core is busy.
  if (background && child.pid) {
    try {
      setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    } catch {
      // The child inherited an even lower priority, which only a privileged user can raise.
    }
  }
  return child;
}
