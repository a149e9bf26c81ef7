import { z } from 'zod';

/** The fields that a user can map to a column. A post needs the first two. */
export const MAPPED_FIELDS = [
  'text',
  'postedAt',
  'id',
  'author',
  'title',
  'replyTo',
  'likes',
  'reposts',
  'comments',
  'region',
] as const;
export type MappedField = (typeof MAPPED_FIELDS)[number];

/** A heading, or a dotted path into a record. Null is "no column"; undefined is "as recognised". */
const heading = z.string().min(1).max(200).nullish();

const dateOrderSchema = z.enum(['dmy', 'mdy']);
export type DateOrder = z.output<typeof dateOrderSchema>;

const headings = Object.fromEntries(MAPPED_FIELDS.map((field) => [field, heading]));

export const mappingSchema = z.object({
  ...(headings as Record<MappedField, typeof heading>),
  /** How to read 03/05/2024. */
  dateOrder: dateOrderSchema.optional(),
});

export type Mapping = z.output<typeof mappingSchema>;
