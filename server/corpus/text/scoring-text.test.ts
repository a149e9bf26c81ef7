import { expect, test } from 'vitest';
import { cleanText } from '../../ingestion/values/text.ts';
import { extractScoringText } from './scoring-text.ts';

test.each([
  ['我反对//@甲:我支持//@乙:公告', '我反对', true],
  ['//@甲:转发微博//@乙：太贵了', '太贵了', true],
  ['@丙 //@甲:太贵了', '太贵了', true],
  ['转发微博', '', true],
  ['Wrong. RT @someone: fares are fair', 'Wrong.', true],
  ['RT @someone: fares are fair', 'fares are fair', true],
  ['SUPPORT @metro now', 'SUPPORT @metro now', false],
  ['See https://social.example/@someone: good', 'See https://social.example/@someone: good', false],
  ['[removed]', '', false],
  ['@a @b.example.org https://t.co/x …', '', false],
  ['@user [url]', '', false],
  ['@张三，你说得对', '@张三，你说得对', false],
  ['@张三你看看这个票价涨得实在是太离谱了吧', '@张三你看看这个票价涨得实在是太离谱了吧', false],
  ['http://t.cn/A6x太贵了', 'http://t.cn/A6x太贵了', false],
  ['👍', '👍', false],
])('in %s, "%s" is scored', (text, scoringText, isRepost) => {
  expect(extractScoringText(text)).toEqual({ scoringText, isRepost });
});

test.each([
  ['a<b and c>d, 3 < 4, AT&T <3', 'a<b and c>d, 3 < 4, AT&T <3'],
  ['<p>one</p><script>alert(1)</script><b>two</b> &lt;3', 'one\n\ntwo <3'],
  ['half \ud83d an emoji\0\r\nnext', 'half \ufffd an emoji\nnext'],
  ['👩\u200d🔧 \x1b[31mred\x1b[0m', '👩\u200d🔧 red'],
])('%j is stored as %j', (written, text) => expect(cleanText(written)).toBe(text));

test('a pile of accents is cut down', () => {
  expect(cleanText(`好${'\u0301\u0323'.repeat(40_000)}`)).toHaveLength(31);
});
