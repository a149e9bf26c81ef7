/** Reads labelled authors from any supported table or JSON file, or Sogou 2016's layout. */
import { hash } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { PerAttribute } from '../../../common/audience.ts';
import { AppError } from '../../../common/errors.ts';
import { joinAuthorTexts } from '../../../workers/algorithms/audience/passages.ts';
import { limitBytes, peekItems } from '../../ingestion/files/bytes.ts';
import { decodeText } from '../../ingestion/files/encoding.ts';
import { readBytes } from '../../ingestion/files/read-records.ts';
import { prefixRowLocation } from '../../ingestion/files/record-row.ts';
import {
  normalizeWidth,
  parseGender,
  parseString,
  toScalar,
} from '../../ingestion/values/scalar.ts';

export interface TrainingAuthor extends PerAttribute<string> {
  text: string;
}
type Row = TrainingAuthor & { id: string };

/** A larger file is randomly subsampled to this many authors. */
export const MAX_AUTHORS = 10_000;

/** In the order of Sogou's codes, which begin at 1. */
const AGE_BANDS = ['0-18', '19-23', '24-30', '31-40', '41-50', '51+'];
const SOGOU_GENDERS = ['male', 'female'];
const SOGOU_ROW = /^[^\t\n]+\t[0-6]\t[0-2]\t[0-6]\t/;
const NOT_SOGOU = {
  en: 'Expected id, age, gender, education and queries, with tabs between.',
  zh: '应为以制表符分隔的 ID、年龄、性别、学历和查询词。',
};

const HEADINGS = {
  id: ['author', 'user', 'user_id', 'uid', '作者', '用户', 'id'],
  text: ['texts', 'text', 'content', 'queries', '内容', '文本'],
  gender: ['gender', 'sex', '性别'],
  age: ['age', '年龄'],
};

/** Accepts an age in years or a numeric band only, so that no other trait can be trained. */
function parseAge(value: string): string | undefined {
  const age = normalizeWidth(value)
    .replace(/\s|岁|\.0$/g, '')
    .replace(/[–—~]/, '-');
  if (/^\d{1,3}(-\d{1,3}|\+)$/.test(age)) return age;
  const years = /^\d{1,3}$/.test(age) ? Number(age) : 0;
  if (!years || years > 120) return undefined;
  return AGE_BANDS.findLast((band) => years >= Number.parseInt(band, 10));
}

async function* readSogouRows(bytes: AsyncIterable<Buffer>): AsyncGenerator<Row> {
  const input = Readable.from(decodeText(limitBytes(bytes)));
  let line = 0;
  for await (const row of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
    line++;
    if (!row.trim()) continue;
    if (!SOGOU_ROW.test(row)) throw new AppError(prefixRowLocation({ line }, NOT_SOGOU));
    const [id = '', age, gender, _education, ...queries] = row.split('\t');
    const text = joinAuthorTexts(queries);
    yield { id, text, age: AGE_BANDS[Number(age) - 1], gender: SOGOU_GENDERS[Number(gender) - 1] };
  }
}

async function* readTableRows(bytes: AsyncIterable<Buffer>): AsyncGenerator<Row> {
  let count = 0;
  for await (const batch of readBytes(bytes)) {
    for (const row of batch) {
      if ('problem' in row) throw new AppError(prefixRowLocation(row, row.problem));
      const cells = new Map(
        Object.entries(row.record).map(([key, value]) => [key.toLowerCase(), value]),
      );
      const getValues = (field: keyof typeof HEADINGS) =>
        [cells.get(HEADINGS[field].find((heading) => cells.has(heading)) ?? '')]
          .flat()
          .flatMap((value) => parseString(toScalar(value) ?? '') ?? []);
      yield {
        id: getValues('id')[0] ?? `\0${count++}`,
        text: joinAuthorTexts(getValues('text')),
        gender: parseGender(getValues('gender')[0] ?? ''),
        age: parseAge(getValues('age')[0] ?? ''),
      };
    }
  }
}

/** Merges each author's rows. Authors are ordered by the hash of their id, not by file order. */
export async function readAuthors(bytes: AsyncIterable<Buffer>): Promise<TrainingAuthor[]> {
  const { head, all } = await peekItems(bytes, 200);
  const isSogou = SOGOU_ROW.test(Buffer.concat(head).toString('latin1', 0, 200));
  let authors = new Map<string, TrainingAuthor>();
  const selectFirstAuthors = () =>
    [...authors].sort(([a], [b]) => (a < b ? -1 : 1)).slice(0, MAX_AUTHORS);
  for await (const { id, text, gender, age } of isSogou ? readSogouRows(all) : readTableRows(all)) {
    const key = hash('sha256', id);
    const existing = authors.get(key);
    if (!text || !(existing || gender || age)) continue;
    authors.set(key, {
      text: joinAuthorTexts([existing?.text ?? '', text]),
      gender: existing?.gender ?? gender,
      age: existing?.age ?? age,
    });
    if (authors.size > 2 * MAX_AUTHORS) authors = new Map(selectFirstAuthors());
  }
  return selectFirstAuthors().map(([, author]) => author);
}
