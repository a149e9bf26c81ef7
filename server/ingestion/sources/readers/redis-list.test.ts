import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createListEntry, fetchListPage } from './redis-list.ts';

const step = fc.record({
  push: fc.nat(30),
  popHead: fc.nat(25),
  popTail: fc.oneof({ arbitrary: fc.constant(0), weight: 4 }, fc.nat(12)),
  removeAt: fc.option(fc.nat(60)),
});

test('reads every remaining entry despite concurrent pops between commands', async () => {
  const property = fc.property(fc.array(step, { maxLength: 40 }), async (steps) => {
    const list = [];
    const pendingSteps = [...steps];
    let itemCount = 0;
    async function fetchRange(from, to) {
      const next = pendingSteps.shift();
      if (next) {
        list.splice(0, next.popHead);
        list.splice(Math.max(0, list.length - next.popTail));
        list.splice(next.removeAt ?? list.length, 1);
        list.push(...Array.from({ length: next.push }, () => `item ${itemCount++}`));
      }
      return list.slice(from, to + 1);
    }
    const readDigests = new Set();
    let page;
    do {
      page = await fetchListPage(fetchRange, page?.position, 10);
      for (const { digest } of page.entries) readDigests.add(digest);
    } while (pendingSteps.length || !page.isLast);
    expect(list.filter((item) => !readDigests.has(createListEntry(item).digest))).toEqual([]);
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

test('an unchanged list requires one short read', async () => {
  const list = Array.from({ length: 25 }, (_, index) => `item ${index}`);
  const lengths = [];
  async function fetchRange(from, to) {
    lengths.push(list.slice(from, to + 1).length);
    return list.slice(from, to + 1);
  }
  const { position } = await fetchListPage(fetchRange);
  expect(await fetchListPage(fetchRange, position)).toEqual({
    entries: [],
    position,
    isLast: true,
  });
  expect(lengths).toEqual([25, 8]);
});
