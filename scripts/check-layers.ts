/** Lints the architecture in docs/architecture.md: import direction, cycles and table ownership. */
import { globSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';

/** A file imports only from its own layer and from those before it. */
const LAYERS = [
  'common',
  'workers/algorithms',
  'workers/jobs',
  'workers/transports',
  'server/platform',
  'server/corpus',
  'server/ingestion',
  'server/scoring',
  'server/analytics',
  'server/delivery',
  'server/admin',
  'server/app',
  'server/cli',
  'web',
];

const IMPORT = /(?:^(?:import|export)( type)?\b[^;']*?from |^import |\bimport\()'(\.[^']+)'/gm;
const CORPUS_WRITE =
  /\b(?:UPDATE|INTO|DELETE\s+FROM)\s+(posts|origins|sources|topics|topic_posts|labels)\b/g;

type DirectoryGraph = Map<string, Map<string, string>>;

const getLayerIndex = (path: string) => LAYERS.findIndex((layer) => path.startsWith(`${layer}/`));

function checkImport(file: string, target: string, isTypeOnly: boolean): string | undefined {
  if (getLayerIndex(target) > getLayerIndex(file)) return 'is in a higher layer';
  if (file.startsWith('web/') && /^(server|workers)\//.test(target) && !isTypeOnly) {
    return 'is not for browsers. Use `import type`, or move the code to common/';
  }
}

/** The directories of two files, and those directories' ancestors that are siblings. */
function listDirectoryPairs(file: string, target: string): [string, string][] {
  const [from, to] = [posix.dirname(file), posix.dirname(target)];
  if (from === to) return [];
  const [fromParts, toParts] = [from.split('/'), to.split('/')];
  const depth = 1 + fromParts.findIndex((part, index) => part !== toParts[index]);
  if (!depth || depth > toParts.length) return [[from, to]];
  const getSubtree = (parts: string[]) => `${parts.slice(0, depth).join('/')}/**`;
  return [
    [from, to],
    [getSubtree(fromParts), getSubtree(toParts)],
  ];
}

/** One message for each cycle that a depth-first search closes, with the imports that form it. */
function findCycles(graph: DirectoryGraph): string[] {
  const visited = new Set<string>();
  function visit(directory: string, path: string[], imports: string[]): string[] {
    if (path.includes(directory)) {
      return [['Directory cycle:', ...imports.slice(path.indexOf(directory))].join('\n  ')];
    }
    if (visited.has(directory)) return [];
    visited.add(directory);
    return [...(graph.get(directory) ?? [])].flatMap(([next, example]) =>
      visit(next, [...path, directory], [...imports, example]),
    );
  }
  return [...graph.keys()].flatMap((directory) => visit(directory, [], []));
}

/** `sources` maps each path, relative to the repository root, to its content. */
export function findViolations(sources: Map<string, string>): string[] {
  const violations: string[] = [];
  const graph: DirectoryGraph = new Map();
  for (const [file, source] of sources) {
    if (getLayerIndex(file) < 0) violations.push(`${file} is in no layer.`);
    for (const [, table] of file.startsWith('server/corpus/')
      ? []
      : source.matchAll(CORPUS_WRITE)) {
      violations.push(`${file} writes to ${table}, which only server/corpus/ may do.`);
    }
    for (const [, typeKeyword, specifier = ''] of source.matchAll(IMPORT)) {
      const target = posix.join(posix.dirname(file), specifier);
      const reason = checkImport(file, target, Boolean(typeKeyword));
      if (reason) violations.push(`${file} imports ${target}, which ${reason}.`);
      for (const [from, to] of reason ? [] : listDirectoryPairs(file, target)) {
        graph.getOrInsert(from, new Map()).set(to, `${file} imports ${target}`);
      }
    }
  }
  return [...violations, ...new Set(findCycles(graph))];
}

if (import.meta.main) {
  const files = globSync('{common,workers,server,web}/**/*.{ts,tsx}')
    .filter((file) => !file.endsWith('.test.ts'))
    .map((file) => file.replaceAll(sep, '/'));
  const violations = findViolations(
    new Map(files.map((file) => [file, readFileSync(file, 'utf8')])),
  );
  for (const violation of violations) console.error(violation);
  process.exitCode = violations.length ? 1 : 0;
}
