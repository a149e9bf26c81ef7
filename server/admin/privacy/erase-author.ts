import { z } from 'zod';
import { AppError } from '../../../common/errors.ts';
import { deleteAuthorPosts } from '../../corpus/operations/delete-posts.ts';
import { pseudonymizeAuthor } from '../../ingestion/values/pseudonym.ts';
import type { App } from '../../platform/app.ts';
import { writeAuditEntry } from '../../platform/audit.ts';
import { sql } from '../../platform/database/sql.ts';
import type { Reader } from '../../platform/database/transaction.ts';

const PSEUDONYM = /^[0-9a-z]{12}$/;

const FIELD_ERRORS = {
  author: {
    en: "A pseudonym is 12 letters and digits, as on the author's page.",
    zh: '假名由 12 位字母和数字组成，见作者页面。',
  },
  platform: { en: 'Name the platform, such as weibo.', zh: '请填写平台，例如 weibo。' },
  id: {
    en: 'Enter the complete id of one account, as it appears in the source.',
    zh: '请按数据源中的写法，填写一个账号的完整 ID。',
  },
};

const lowercaseText = z.string().trim().toLowerCase().optional();

export const authorSelector = z.object({
  author: lowercaseText.describe('A pseudonym'),
  platform: lowercaseText.describe('As stored. With id, in place of author.'),
  id: z.string().max(500).optional().describe("The author's id in the source"),
});

/** A platform `id` is pseudonymized as on import, and is not stored. */
export function resolvePseudonym(key: Buffer, selector: z.output<typeof authorSelector>): string {
  const createFieldError = (field: keyof typeof FIELD_ERRORS) =>
    new AppError(FIELD_ERRORS[field], { field });
  if (selector.author !== undefined || selector.id === undefined) {
    if (!selector.author || !PSEUDONYM.test(selector.author)) throw createFieldError('author');
    return selector.author;
  }
  if (!selector.platform) throw createFieldError('platform');
  const author = pseudonymizeAuthor(key, selector.platform, selector.id);
  if (!author) throw createFieldError('id');
  return author;
}

/** Counts the stored rows of an author. */
export function findAuthor(db: Reader, author: string) {
  return db.one<{ author: string; posts: number; rejectedRows: number; erased: boolean }>(sql`
    SELECT ${author} AS author,
      (SELECT count(*) FROM posts WHERE author = ${author}) AS posts,
      (SELECT count(*) FROM rejected_rows WHERE author = ${author}) AS rejectedRows,
      EXISTS (FROM erased_authors WHERE author = ${author}) AS erased`);
}

/** Deletes an author's posts with all derived rows, and excludes the author from later imports. */
export async function eraseAuthor(app: App, actor: { name: string }, author: string) {
  const summary = await app.store.write(async (tx) => {
    const summary = await findAuthor(tx, author);
    await deleteAuthorPosts(tx, author);
    // A line that could not be parsed may contain the author.
    await tx.run(sql`UPDATE rejected_rows SET raw = NULL WHERE raw IS NOT NULL`);
    await tx.run(sql`INSERT INTO erased_authors VALUES (${author})`);
    await writeAuditEntry(tx, actor, 'author.erase', { author, posts: summary.posts });
    return summary;
  });
  app.events.emit('posts');
  return { ...summary, erased: true };
}
