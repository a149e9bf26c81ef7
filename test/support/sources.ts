import { expect } from 'vitest';
import { sql } from '../../server/platform/database/sql.ts';

export const buildPost = (index, overrides) => ({
  id: `post-number-${String(index).padStart(6, '0')}`,
  text: `Post ${index} about trams 电车`,
  author: `author${index % 7}`,
  postedAt: new Date(Date.UTC(2024, 2, 5) + index * 60_000).toISOString(),
  likes: 0,
  ...overrides,
});

export const buildPosts = (from, to) =>
  Array.from({ length: to - from }, (_, index) => buildPost(from + index));

/** The live sources of a test server. `add` and `applyAction` wait for the resulting `state`. */
export function createLiveSourceClient({ api, app }) {
  const get = async (id) => (await api('GET /api/live-sources')).find((source) => source.id === id);
  async function waitUntilMatches(id, expected) {
    await expect.poll(() => get(id), { interval: 100 }).toMatchObject(expected);
    return get(id);
  }
  return {
    get,
    waitUntilMatches,
    async add(connection, overrides) {
      const body = { name: connection.kind, connection, ...overrides };
      return waitUntilMatches((await api('POST /api/live-sources', { body })).id, {
        state: 'live',
      });
    },
    async applyAction(id, action) {
      await api('POST /api/live-sources/:id/reading', { params: { id }, body: { action } });
      return waitUntilMatches(id, { state: action === 'pause' ? 'paused' : 'live' });
    },
    listPosts: (id) =>
      app.store.all(sql`
        SELECT external_id AS id, text, posted_at AS postedAt, likes, author_name AS authorName
        FROM posts WHERE source_id = ${id} ORDER BY external_id`),
  };
}
