// On Linux, onnxruntime-node's install script downloads GPU libraries that Stancevane never loads,
// and so fails offline. A package cannot disable its dependencies' scripts, but npm runs this one
// first, and that one skips files that exist. ONNXRUNTIME_NODE_INSTALL=cuda12 still downloads them.
// This file is JavaScript because Node.js does not strip types inside node_modules.
import { appendFileSync, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const directory = createRequire(import.meta.url)
  .resolve.paths('onnxruntime-node')
  .map((modules) => join(modules, 'onnxruntime-node/bin/napi-v6/linux/x64'))
  .find((candidate) => existsSync(candidate));

for (const provider of directory ? ['cuda', 'shared', 'tensorrt'] : []) {
  appendFileSync(join(directory, `libonnxruntime_providers_${provider}.so`), '');
}
