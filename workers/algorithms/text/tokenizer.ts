/** Word segmentation of Chinese and English text, shared by all features. */
import { Jieba } from '@node-rs/jieba';
import { dict } from '@node-rs/jieba/dict.js';
import { LINK_PATTERN, MENTION_PATTERN } from './text-patterns.ts';

let jieba: Jieba | undefined;

function cutChinese(run: string): string[] {
  // Loaded lazily: the dictionary takes 0.2 s and 40 MB, and most commands do not need it.
  jieba ??= Jieba.withDict(dict);
  return jieba.cut(run, true);
}

/** A run of Chinese characters, or a word in another script, delimited by spaces or punctuation. */
const TOKEN_PATTERN =
  /(\p{sc=Han}{1,200})|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}]|(?<=[a-z])'(?=[a-z])|(?<=\d)[.,](?=\d)){1,100}/gu;

export interface Word {
  word: string;
  /** Only spaces separate it from the previous word, so the two can form a phrase. */
  continues: boolean;
}

/** Returns the words of `text`. Punctuation, a link or a mention ends a phrase. */
export function segmentText(text: string): Word[] {
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(LINK_PATTERN, '|')
    .replace(MENTION_PATTERN, '|')
    .replace(/[’‘]/g, "'")
    .replace(/[\ufe0e\ufe0f]/g, '');
  const words: Word[] = [];
  let end = 0;
  let afterChinese = false;
  for (const { 0: run, 1: chinese, index } of plain.matchAll(TOKEN_PATTERN)) {
    // Between Chinese characters, a space counts as punctuation.
    const gap = chinese && afterChinese ? /^$/ : /^ *$/;
    let continues = end > 0 && gap.test(plain.slice(end, index));
    afterChinese = Boolean(chinese);
    for (const word of chinese ? cutChinese(run) : [run]) {
      words.push({ word, continues });
      continues = true;
    }
    end = index + run.length;
  }
  return words;
}

/** Returns the words in lower case, without links, @mentions, punctuation and emoji. */
export function tokenizeText(text: string): string[] {
  return segmentText(text).map(({ word }) => word);
}
