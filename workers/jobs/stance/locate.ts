import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { resolvePackagePath } from '../../../common/package-root.ts';
import { downloadSnapshot } from './hub.ts';

export interface ModelFiles {
  directory: string;
  /** The path of the ONNX file, relative to `directory`. */
  graphFile: string;
}

export interface StanceModel extends ModelFiles {
  /** A name and a hash of the files: equal ids give equal scores. */
  id: string;
}

const CONFIG_FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];
/** In order of preference. */
const GRAPH_FILES = ['onnx/model_quantized.onnx', 'onnx/model.onnx', 'model.onnx'];

/** Finds a model in the Hugging Face ONNX layout. `source` is a directory or a name on the hub. */
export async function locateModel(
  source = resolvePackagePath('models/stance'),
): Promise<StanceModel> {
  function selectFiles(hasFile: (file: string) => boolean): [string, ...string[]] {
    const graphFile = GRAPH_FILES.find(hasFile);
    const missing = CONFIG_FILES.find((file) => !hasFile(file));
    if (graphFile && !missing) return [graphFile, ...CONFIG_FILES];
    throw new Error(`${source} is not a model: it has no ${missing ?? GRAPH_FILES.join(' or ')}.`);
  }

  const isHubName = !existsSync(source) && /^\w[\w.-]*\/\w[\w.-]*$/.test(source);
  const directory = isHubName ? await downloadSnapshot(source, selectFiles) : resolve(source);
  const [graphFile] = selectFiles((file) => existsSync(join(directory, file)));
  const hash = createHash('sha256').update(await readFile(join(directory, graphFile)));
  // Parsed before hashing, because Git may check these files out with other line endings.
  const config = await readModelJson<{ name?: string }>(directory, 'config.json');
  hash.update(JSON.stringify([config, await readModelJson(directory, 'tokenizer.json')]));
  const name = config.name ?? (isHubName ? basename(source) : 'custom');
  return { directory, graphFile, id: `${name}@${hash.digest('hex').slice(0, 12)}` };
}

export async function readModelJson<Content = object>(directory: string, file: string) {
  return JSON.parse(await readFile(join(directory, file), 'utf8')) as Content;
}
