import { segmentText } from '../../../workers/algorithms/text/tokenizer.ts';

const MAX_PHRASE_WORDS = 3;
const CHINESE = /\p{sc=Han}/u;

const parseWordList = (words: string) => new Set(words.trim().split(/\s+/));

/** Words that may neither start nor end a phrase. */
const STOP_WORDS = parseWordList(`
  a about after all also am amp an and any are as at be because been before being but by can could
  did do does doing for from get got had has have having he he's her here him his how i i'd i'll
  i'm i've if im in into is it it's its just let me much my of on or our rt she she's should so some such
  than that that's the their them then there there's these they they're this those to u ur url us
  via w was we we're we've were what what's when where which while who whom why will with would
  you you'll you're you've your
  的 地 得 了 着 过 是 在 有 和 与 及 或 跟 把 被 给 对 从 向 为 于 以 而 但 就 都 也 还 又 才 会 要 能 让
  我 你 他 她 它 您 这 那 哪 其 之 个 一 啊 吧 吗 呢 呀 哦 嘛 啦 么 哈 来 去 说 到 上 中 里
  我们 你们 他们 她们 它们 我的 你的 他的 她的 自己 这个 那个 这些 那些 这样 那样 这种 那种 这么 那么
  这是 就是 还是 也是 都是 而是 只是 的是 是的 我是 我也 一个 一些 一下 一种 什么 怎么 因为 所以 但是 可是 不过
  而且 然后 如果 虽然 或者 以及 还有 已经 的话 时候 觉得 可以 这次 东西 好像 转发 回复 微博 网页 链接`);

/** Words that may start a phrase, as in "not good", but may not end one or stand alone. */
const LEADING_WORDS = parseWordList(`
  no not don't doesn't didn't isn't aren't wasn't can't won't very too more most really
  不 没 没有 不是 不能 不会 别 很 太 更 最 挺 非常 特别 比较 有点 真的`);

/** Returns the distinct phrases of 1 to 3 words in `text`. No phrase crosses punctuation. */
export function extractPhrases(text: string): Set<string> {
  const words = segmentText(text).map(({ word, continues }) => ({
    word,
    continues,
    isChinese: CHINESE.test(word),
    isStop: STOP_WORDS.has(word),
    isLeading: LEADING_WORDS.has(word),
  }));
  const phrases = new Set<string>();
  words.forEach((first, start) => {
    if (first.isStop) return;
    let [phrase, last] = [first.word, first];
    // A single character is usually a fragment of an out-of-vocabulary word.
    if (!first.isLeading && phrase.length > 1 && !/^[\d.,]+$/.test(phrase)) phrases.add(phrase);
    for (let index = start + 1; index < start + MAX_PHRASE_WORDS; index++) {
      const next = words[index];
      if (!next?.continues) break;
      phrase += last.isChinese && next.isChinese ? next.word : ` ${next.word}`;
      last = next;
      if (!next.isStop && !next.isLeading) phrases.add(phrase);
    }
  });
  return phrases;
}
