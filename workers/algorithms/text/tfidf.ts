/** TF-IDF over words, word bigrams and character n-grams. Terms are stored only as hashes. */
import type { SparseRow } from '../classifiers/softmax.ts';
import { LINK_PATTERN, MENTION_PATTERN } from './text-patterns.ts';
import { tokenizeText } from './tokenizer.ts';

const SLOTS_PER_KIND = 2 ** 21;
const FNV_OFFSET_BASIS = 0x811c9dc5;
/** An n-gram has up to 4 letters, or 2 Chinese characters, which carry as much information. */
const MAX_NGRAM_WIDTH = 4;
const FIRST_WIDE_CHARACTER = 0x2e80;
/** Punctuation and emoji, such as `?!` or `:)`, count as words. */
const SYMBOL_PATTERN = /[\p{P}\p{S}]+/gu;
const MAX_TERMS = 150_000;

/** A text's distinct terms, in ascending order, with their frequencies. */
export interface Terms {
  slots: Int32Array;
  counts: Uint16Array;
}

/** The terms that make up a model's features, with their inverse document frequencies. */
export interface Vocabulary {
  slots: number[];
  idf: number[];
}

interface Text {
  words: string[];
  /** Without links and mentions, and with one space between and around its words. */
  plain: string;
}

const updateHash = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193); // FNV-1a

function hashTerm(term: string): number {
  let hash = FNV_OFFSET_BASIS;
  for (let index = 0; index < term.length; index++) hash = updateHash(hash, term.charCodeAt(index));
  return hash;
}

/** Character n-grams preserve what word tokens lose: case, and the context of punctuation. */
function hashCharacterNgrams({ plain }: Text): number[] {
  const hashes: number[] = [];
  for (let start = 0; start < plain.length; start++) {
    for (let index = start, hash = FNV_OFFSET_BASIS, width = 0; index < plain.length; index++) {
      const code = plain.charCodeAt(index);
      width += code < FIRST_WIDE_CHARACTER ? 1 : 2;
      if (width > MAX_NGRAM_WIDTH) break;
      hash = updateHash(hash, code);
      hashes.push(hash);
    }
  }
  return hashes;
}

const hashWords = ({ words, plain }: Text) =>
  words.concat(plain.match(SYMBOL_PATTERN) ?? []).map(hashTerm);
const hashBigrams = ({ words }: Text) =>
  words.slice(1).map((word, index) => hashTerm(`${words[index]} ${word}`));

/** Each kind has its own slots and weight, so that the many rare bigrams do not dominate. */
const TERM_KINDS = [
  { weight: 0.4, hashTerms: hashWords },
  { weight: 0.2, hashTerms: hashBigrams },
  { weight: 0.4, hashTerms: hashCharacterNgrams },
];
const SLOT_COUNT = TERM_KINDS.length * SLOTS_PER_KIND;

export function extractTerms(text: string): Terms {
  const words = tokenizeText(text);
  const plain = ` ${text.replace(LINK_PATTERN, ' ').replace(MENTION_PATTERN, '@').replace(/\s+/g, ' ')} `;
  const found = TERM_KINDS.flatMap(({ hashTerms }, kind) =>
    hashTerms({ words, plain }).map(
      (hash) => kind * SLOTS_PER_KIND + ((hash ^ (hash >>> 21)) & (SLOTS_PER_KIND - 1)),
    ),
  );
  const slots: number[] = [];
  const counts: number[] = [];
  for (const slot of Int32Array.from(found).sort()) {
    if (slot === slots.at(-1)) (counts[counts.length - 1] as number)++;
    else {
      slots.push(slot);
      counts.push(1);
    }
  }
  return { slots: Int32Array.from(slots), counts: Uint16Array.from(counts) };
}

/** Keeps the terms that occur in at least two `texts`, up to the `MAX_TERMS` most frequent. */
export function fitVocabulary(texts: readonly Terms[]): Vocabulary {
  const frequency = new Int32Array(SLOT_COUNT);
  const repeated: number[] = [];
  for (const { slots } of texts) {
    for (const slot of slots) if (++(frequency[slot] as number) === 2) repeated.push(slot);
  }
  const countTexts = (slot: number) => frequency[slot] as number;
  const slots = repeated.sort((a, b) => countTexts(b) - countTexts(a)).slice(0, MAX_TERMS);
  const idf = slots.map((slot) => 1 + Math.log((1 + texts.length) / (1 + countTexts(slot))));
  return { slots, idf };
}

/** Builds unit rows with sublinear term frequency. A kind's `weight` is its squared norm. */
export function createVectorizer({ slots: known, idf }: Vocabulary): (terms: Terms) => SparseRow {
  const featureBySlot = new Int32Array(SLOT_COUNT);
  known.forEach((slot, feature) => {
    featureBySlot[slot] = feature + 1;
  });
  return ({ slots, counts }) => {
    const indices = new Int32Array(slots.length);
    const values = new Float32Array(slots.length);
    let [index, size] = [0, 0];
    TERM_KINDS.forEach(({ weight }, kind) => {
      const first = size;
      let squares = 0;
      for (; (slots[index] ?? SLOT_COUNT) < (kind + 1) * SLOTS_PER_KIND; index++) {
        const feature = (featureBySlot[slots[index] as number] as number) - 1;
        if (feature < 0) continue;
        const value = (1 + Math.log(counts[index] as number)) * (idf[feature] as number);
        indices[size] = feature;
        values[size++] = value;
        squares += value ** 2;
      }
      for (let position = first; position < size; position++)
        (values[position] as number) *= Math.sqrt(weight / squares);
    });
    return { indices: indices.subarray(0, size), values: values.subarray(0, size) };
  };
}
