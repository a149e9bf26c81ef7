#!/usr/bin/env node
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`stancevane: Node.js 26 or later is required, but this is ${process.version}.`);
  process.exit(1);
}
await import('../dist/server/cli/main.js');
