/** Downloads from the Hugging Face hub, into the cache layout that its own clients use. */
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** Bounds the start-up delay of a cached model when the hub does not respond. */
const REVISION_TIMEOUT_MS = 10_000;

function getCacheDirectory(repository: string): string {
  const { HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface');
  const cache = HF_HUB_CACHE || HUGGINGFACE_HUB_CACHE || join(home, 'hub');
  return resolve(cache, `models--${repository.replace('/', '--')}`);
}

/** `fetch` drops the token when a redirect leaves the endpoint's origin. */
async function fetchFromHub(path: string, signal?: AbortSignal): Promise<Response> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const url = `${(HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '')}/${path}`;
  const headers = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : undefined;
  const response = await fetch(url, { headers, signal });
  if (response.ok) return response;
  await response.body?.cancel();
  const hint = [401, 403].includes(response.status) ? '; a private model needs HF_TOKEN' : '';
  throw new Error(`HTTP ${response.status} from ${url}${hint}`);
}

/** Concurrent downloads each write a temporary file, so that `path` is never seen incomplete. */
async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const temporaryPath = `${path}.${randomUUID()}.incomplete`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(temporaryPath, content, { flush: true });
    await rename(temporaryPath, path);
  } finally {
    await rm(temporaryPath, { force: true });
  }
}

/** Throws if the repository lacks a required file. */
type FileSelector = (hasFile: (file: string) => boolean) => string[];

async function updateCache(repository: string, cache: string, selectFiles: FileSelector) {
  const timeout = AbortSignal.timeout(REVISION_TIMEOUT_MS);
  const response = await fetchFromHub(`api/models/${repository}/revision/main`, timeout);
  const { sha, siblings }: { sha: string; siblings: { rfilename: string }[] } =
    await response.json();
  if (!/^[\da-f]{40}$/.test(sha)) throw new Error('the hub returned no valid commit hash');
  for (const file of selectFiles((file) => siblings.some(({ rfilename }) => rfilename === file))) {
    const path = join(cache, 'snapshots', sha, file);
    if (existsSync(path)) continue;
    console.error(`Downloading ${file} of ${repository}`);
    const download = await fetchFromHub(`${repository}/resolve/${sha}/${file}`);
    await writeAtomically(path, await download.bytes());
  }
  return sha;
}

/**
 * Returns a directory with the selected files of one commit: the head of the `main` branch or, if
 * that cannot be downloaded, the last commit that was downloaded completely.
 */
export async function downloadSnapshot(repository: string, selectFiles: FileSelector) {
  const cache = getCacheDirectory(repository);
  const refFile = join(cache, 'refs', 'main');
  const cachedCommit = (await readFile(refFile, 'utf8').catch(() => '')).trim();
  const isOffline = /^(1|on|true|yes)$/i.test(process.env.HF_HUB_OFFLINE ?? '');
  try {
    if (isOffline) throw new Error('HF_HUB_OFFLINE is set');
    const commit = await updateCache(repository, cache, selectFiles);
    if (commit !== cachedCommit) await writeAtomically(refFile, commit);
    return join(cache, 'snapshots', commit);
  } catch (error) {
    // A network failure has its reason in `cause`.
    const { message, cause } = error as Error;
    const reason = (cause as Error | undefined)?.message || message;
    if (!cachedCommit) {
      throw new Error(`${repository} is not a directory, and its download failed: ${reason}`);
    }
    if (!isOffline) console.error(`Using the cached ${repository}; its update failed: ${reason}`);
    return join(cache, 'snapshots', cachedCommit);
  }
}
