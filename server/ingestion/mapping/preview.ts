import { z } from 'zod';
import { resolveScoringText } from '../../corpus/posts/post.ts';
import { MAPPED_FIELDS, type Mapping, mappingSchema } from '../../corpus/sources/mapping.ts';
import { instant, message } from '../../platform/http/schemas.ts';
import { extractRecords, prefixRowLocation, type RecordRow } from '../files/record-row.ts';
import type { Field } from '../formats/format.ts';
import { getLayout, type Row } from '../formats/layout.ts';
import { isRecord, stringifyScalar, toScalar } from '../values/scalar.ts';
import { type PostOptions, resolveTimeZone } from './map-record.ts';
import { mapRows } from './read-posts.ts';

const MAX_PREVIEW_POSTS = 5;
const MAX_PREVIEW_ERRORS = 3;
const MAX_HEADINGS = 200;

export const previewSchema = z.object({
  /** A collector's name, `table` for common headings, or null if no row could be mapped. */
  format: z.string().nullable(),
  /** The paths that a mapping can refer to. */
  headings: z.array(z.object({ heading: z.string(), example: z.string() })),
  /** The effective mapping, whether set by the user or detected. */
  mapping: mappingSchema,
  /** The zone for times without an offset. */
  timeZone: z.string(),
  posts: z.array(
    z.object({
      id: z.string(),
      text: z.string(),
      words: z.string(),
      author: z.string().optional(),
      postedAt: instant,
      dateOnly: z.boolean(),
      replyTo: z.string().optional(),
      likes: z.number().optional(),
      reposts: z.number().optional(),
      comments: z.number().optional(),
      region: z.string().optional(),
    }),
  ),
  /** These counts cover only the previewed rows. */
  readable: z.number(),
  skipped: z.number(),
  rejected: z.number(),
  problems: z.array(message),
});
export type Preview = z.output<typeof previewSchema>;

/** Shows how `rows` would be mapped. Nothing is stored. */
export async function previewRecords(rows: RecordRow[], options: PostOptions) {
  const { posts, skipped, rejections, hints, format } = await mapRows(rows, options);
  const records = extractRecords(rows.slice(0, 50));
  const samples = records.map((record) => ({ record, layout: getLayout(record, options.mapping) }));
  const sample = samples.find(({ layout }) => layout.getters.text) ?? samples[0];
  const mapping: Mapping = { dateOrder: hints.dateOrder };
  for (const field of MAPPED_FIELDS) mapping[field] = findFieldPath(field, samples);
  const byKey = new Map(posts.map((post) => [post.key, post]));
  const firstPosts = posts.slice(0, MAX_PREVIEW_POSTS);
  const firstRejections = rejections.slice(0, MAX_PREVIEW_ERRORS);
  return {
    format: format ?? null,
    headings: listHeadings(records),
    mapping,
    timeZone: options.timeZone ?? posts[0]?.zone ?? (sample ? resolveTimeZone(sample) : 'UTC'),
    posts: firstPosts.map((post) => ({ ...post, words: resolveScoringText(byKey, post) })),
    readable: posts.length,
    skipped,
    rejected: rejections.length,
    problems: firstRejections.map(({ row, problem }) => prefixRowLocation(row, problem)),
  };
}

const FALLBACK_FIELDS: Partial<Record<Field, Field[]>> = {
  author: ['authorDigest', 'authorName'],
  replyTo: ['commentOn', 'repostOf'],
};

/** Returns the path of `field` in the first of `rows` that has a value for it. */
function findFieldPath(field: Field, rows: Row[]): string | null {
  for (const { record, layout } of rows) {
    const used = [field, ...(FALLBACK_FIELDS[field] ?? [])]
      .flatMap((candidate) => layout.getters[candidate] ?? [])
      .find(({ path, get }) => path && toScalar(get(record)) !== undefined);
    if (used) return used.path;
  }
  return null;
}

/** Returns every path to a scalar in `records`, with an example value. */
function listHeadings(records: Record<string, unknown>[]) {
  const examples = new Map<string, string>();
  function visitValue(value: unknown, path: string[]): void {
    const scalar = toScalar(value);
    if (scalar === undefined && isRecord(value)) {
      if (path.length > 4) return;
      for (const [key, child] of Object.entries(value)) visitValue(child, [...path, key]);
    } else if (!Array.isArray(value) && examples.size < MAX_HEADINGS) {
      const heading = path.join('.');
      const example = stringifyScalar(scalar ?? '').slice(0, 60);
      if (heading) examples.set(heading, examples.get(heading) || example.toWellFormed());
    }
  }
  for (const record of records) visitValue(record, []);
  return [...examples].map(([heading, example]) => ({ heading, example }));
}
