import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { sql, toSqlTable } from '../../platform/database/sql.ts';
import { IN_MEMORY, openStore } from '../../platform/database/store.ts';
import { createIdSet, queryIdSet } from './id-set.ts';

const store = await openStore(IN_MEMORY);
afterAll(() => store.close());

const selectIds = (ids) =>
  sql`SELECT id FROM ${toSqlTable(
    ids.map((id) => ({ id })),
    { id: 'BIGINT' },
  )}`;

test('a set holds its ids and no others, however far apart they lie', async () => {
  // Ids that differ by a multiple of the segment size have the same offset.
  const id = fc
    .tuple(fc.constantFrom(0, 1, 2, 5, 9000), fc.constantFrom(0, 1, 9, 2 ** 20 - 1))
    .map(([segmentIndex, offset]) => segmentIndex * 2 ** 20 + offset);
  const property = fc.property(fc.uniqueArray(id), fc.uniqueArray(id), async (ids, otherIds) => {
    const all = [...new Set([...ids, ...otherIds])];
    for (const isIn of [createIdSet(ids), await queryIdSet(store, selectIds(ids))]) {
      const rows = await store.all(sql`FROM (${selectIds(all)}) WHERE ${isIn(sql`id`)}`);
      expect(new Set(rows.map((row) => row.id))).toEqual(new Set(ids));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
