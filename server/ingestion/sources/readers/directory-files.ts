import { readdir, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { AppError } from '../../../../common/errors.ts';

const MAX_DIRECTORY_ENTRIES = 50_000;
const DATA_FILE = /\.((csv|tsv|json|jsonl|ndjson|jl)(\.gz)?|xlsx)$/i;
/** Hidden files, and the lock files of spreadsheets. */
const HIDDEN = /^(\.|~\$)/;

const MESSAGES = {
  missing: {
    en: 'The directory does not exist on the server. Enter its full path.',
    zh: '服务器上没有这个文件夹，请填写完整路径。',
  },
  dataDirectory: {
    en: "This directory contains Stancevane's own data directory, or is inside it. Choose another.",
    zh: '该文件夹包含风向标自己的数据目录或位于其中，请另选一个。',
  },
  tooLarge: {
    en: 'The directory has more than 50,000 files. Choose a subdirectory.',
    zh: '该文件夹中的文件超过 5 万个，请选择下一级文件夹。',
  },
};

const createPathError = (reason: keyof typeof MESSAGES) =>
  new AppError(MESSAGES[reason], { field: 'connection.path' });

export interface DataFile {
  path: string;
  /** The path relative to the source's directory. */
  name: string;
  size: number;
  modifiedAt: number;
  changedAt: number;
}

function isWithin(outer: string, inner: string): boolean {
  const relativePath = relative(outer, inner);
  return relativePath.split(sep)[0] !== '..' && !isAbsolute(relativePath);
}

/** Returns the real path. It is checked on every poll, because a symlink can be retargeted. */
export async function resolveAllowedDirectory(path: string, dataDirectory: string) {
  const stats = await stat(path).catch(() => undefined);
  if (!isAbsolute(path) || !stats?.isDirectory()) throw createPathError('missing');
  const [root, dataRoot] = await Promise.all([realpath(path), realpath(dataDirectory)]);
  if (isWithin(root, dataRoot) || isWithin(dataRoot, root)) throw createPathError('dataDirectory');
  return root;
}

/** Lists the data files recursively, oldest first. Symlinks are not followed. */
export async function listDataFiles(
  sourcePath: string,
  dataDirectory: string,
  onUnreadable?: (name: string, error: unknown) => void,
): Promise<DataFile[]> {
  const root = await resolveAllowedDirectory(sourcePath, dataDirectory);
  const files: DataFile[] = [];
  const directories = [root];
  let entryCount = 0;
  const createErrorHandler = (path: string) => (error: NodeJS.ErrnoException) => {
    if (path === root) throw error;
    if (error.code !== 'ENOENT') onUnreadable?.(relative(root, path), error);
  };
  for (const directory of directories) {
    const listing = readdir(directory, { withFileTypes: true });
    for (const entry of (await listing.catch(createErrorHandler(directory))) ?? []) {
      if (++entryCount > MAX_DIRECTORY_ENTRIES) throw createPathError('tooLarge');
      if (HIDDEN.test(entry.name)) continue;
      const path = join(directory, entry.name);
      if (entry.isDirectory()) directories.push(path);
      if (!entry.isFile() || !DATA_FILE.test(entry.name)) continue;
      const stats = await stat(path).catch(createErrorHandler(path));
      if (!stats) continue;
      const { size, mtimeMs: modifiedAt, ctimeMs: changedAt } = stats;
      files.push({ path, name: relative(root, path), size, modifiedAt, changedAt });
    }
  }
  return files.sort((a, b) => a.modifiedAt - b.modifiedAt);
}
