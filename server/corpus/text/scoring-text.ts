/** The boundary between an author's comment and the reposted text. */
const REPOST_SEPARATOR =
  /\/\/ ?@[^\s:：@/]{1,40} ?[:：]|(?<!\w)RT @\w{1,30}:?|\n原始用户[:：].{0,60}\n转发内容[:：]/;
/** Boilerplate that sites and collectors add around the author's text. */
const BOILERPLATE =
  /^(转发理由[:：]|回复 ?@[^\s:：]{1,40} ?[:：])|O网页链接|L[^\sL]{1,30}的微博视频|\u200b/g;
const REMOVED = /^\[(removed|deleted|removed by reddit)\]$/gim;
const DEFAULT_REPOST_TEXT = /^(转发微博|轉發微博|快转微博|转发|轉發|repost)[。.]?$/i;
const PLATFORM_NOTICE =
  /^(分享图片|分享视频|图片评论( 评论配图)?|网页链接|抱歉，.{0,20}微博.{0,12}(删除|不可见).*)$/;
const LINK = /(https?:\/\/|www\.|pic\.twitter\.com\/)[!-~]+|\[url\]/gi;
/** In unspaced Chinese, text can directly follow a name, which has 15 characters at most. */
const MENTION = /@[\w.-]{1,60}(@[\w.-]+)?(?![\p{L}\p{N}])|@[\p{L}\p{N}_-]{1,15}/gu;
const CONTENT_CHARACTER = /[\p{L}\p{N}\p{Extended_Pictographic}\p{Regional_Indicator}]/u;

export interface RepostContext {
  /** The text that the post reposts. */
  original?: string;
  /** Who is mentioned, for texts whose spaces were deleted, where a mention has no visible end. */
  mentions?: string[];
}

/** Returns the author's own text or, for a repost without a comment, the nearest reposted text. */
export function extractScoringText(
  text: string,
  context: RepostContext = {},
): { scoringText: string; isRepost: boolean } {
  const [ownText = '', ...repostedTexts] = text.split(REPOST_SEPARATOR);
  const isRepost =
    repostedTexts.length > 0 || !!context.original || DEFAULT_REPOST_TEXT.test(ownText);
  // X truncates a retweet's text, so the original is the better copy.
  const chain = context.original && text.startsWith('RT @') ? [] : repostedTexts;
  for (const segment of [ownText, ...chain, context.original ?? '']) {
    const scoringText = segment.trim().replace(BOILERPLATE, '').replace(REMOVED, '').trim();
    if (hasScorableContent(scoringText, context.mentions)) return { scoringText, isRepost };
  }
  return { scoringText: '', isRepost };
}

function hasScorableContent(scoringText: string, mentions?: string[]): boolean {
  if (DEFAULT_REPOST_TEXT.test(scoringText) || PLATFORM_NOTICE.test(scoringText)) return false;
  const withoutLinks = scoringText.replace(LINK, '');
  return CONTENT_CHARACTER.test(
    mentions
      ? mentions.reduce((rest, name) => rest.replaceAll(`@${name}`, ''), withoutLinks)
      : withoutLinks.replace(MENTION, ''),
  );
}
