import { expect, test } from 'vitest';
import { findViolations } from './check-layers.ts';

const check = (sources) => findViolations(new Map(Object.entries(sources)));

test('imports from lower layers, and types in the dashboard, are allowed', () => {
  expect(
    check({
      'server/app/a.ts': "import { b } from '../corpus/b.ts';",
      'server/corpus/b.ts': "import '../../common/c.ts';\nsql`UPDATE posts SET likes = 0`",
      'web/app/d.ts': "import type {\n  A,\n} from '../../server/app/a.ts';",
    }),
  ).toEqual([]);
});

test.each([
  ['server/corpus/a.ts', "import type { B } from '../app/b.ts';", 'higher layer'],
  ['server/corpus/a.ts', "await import('../cli/b.ts');", 'higher layer'],
  ['web/app/a.ts', "import { b } from '../../server/app/b.ts';", 'not for browsers'],
  ['server/scoring/a.ts', 'sql`DELETE FROM topic_posts`', 'only server/corpus/'],
  ['server/other/a.ts', '', 'in no layer'],
])('%s with %s is reported', (file, source, expected) => {
  expect(check({ [file]: source })).toEqual([expect.stringContaining(expected)]);
});

test.each([
  ['three siblings', { 'a/x.ts': '../b/x.ts', 'b/x.ts': '../c/x.ts', 'c/x.ts': '../a/y.ts' }],
  ['a directory and its child', { 'a/x.ts': './b/x.ts', 'a/b/x.ts': '../y.ts' }],
  ['two subtrees', { 'a/x.ts': '../b/c/x.ts', 'b/x.ts': '../a/d/x.ts' }],
])('a cycle through %s is reported', (_, imports) => {
  const sources = Object.entries(imports).map(([file, target]) => [
    `server/analytics/${file}`,
    `import '${target}';`,
  ]);
  expect(check(Object.fromEntries(sources))).toContainEqual(
    expect.stringContaining('Directory cycle'),
  );
});
