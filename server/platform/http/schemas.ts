import { z } from 'zod';
import type { LocalizedMessage } from '../../../common/errors.ts';
import { isValidTimeZone } from '../../../common/time.ts';

type TextPredicate = (text: string) => boolean;

/** Options for `refine` that give its issue a message in both languages. */
export const createLocalizedIssue = (message: LocalizedMessage) => ({ params: { message } });

/** Adds the condition `isValid` to `schema`, and reports `message` for a text that fails it. */
export function refineText(schema: z.ZodString, isValid: TextPredicate, message: LocalizedMessage) {
  return schema.refine(isValid, createLocalizedIssue(message));
}

export const id = z.coerce.number().int().positive();
export const idParams = z.object({ id });
export const name = z.string().trim().min(1).max(100);
export const message = z.object({ en: z.string(), zh: z.string() });

/** A stored time, which is serialized as ISO 8601. */
export const instant = z.codec(z.number(), z.iso.datetime(), {
  decode: (ms) => new Date(ms).toISOString(),
  encode: (text) => Date.parse(text),
});

export const timeZone = refineText(z.string(), isValidTimeZone, {
  en: 'Name a time zone such as Asia/Shanghai.',
  zh: '请填写时区，例如 Asia/Shanghai。',
});

export const perStance = z.object({ favor: z.number(), neutral: z.number(), against: z.number() });

/** A query parameter such as `1,2,3`. */
export function createListSchema<Item extends z.ZodType>(item: Item) {
  return z.preprocess(
    (value) => (typeof value === 'string' ? value.split(',') : value),
    z.array(item).max(100),
  );
}
