/** Mentions and tags do not indicate the language of a text. */
const NOT_PROSE = /[@#$]\w+/g;
/** Words that identify a Latin text as English without running the detector. */
const ENGLISH = /\b(the|and|you|your|this|that|with|have|it's|for|not|are|they|from)\b/i;
/** Matches two or more letters, because emoticons use single letters of many scripts: (ノ°Д°)ノ */
const OTHER_SCRIPT = /[^\P{L}\p{sc=Han}\p{sc=Latin}]{2,}/gu;
/** An unsupported language needs this score, and this ratio to the best supported language's. */
const MIN_CONFIDENCE = 0.7;
const MIN_SCORE_RATIO = 1.25;

const countMatchedCharacters = (text: string, pattern: RegExp) =>
  text.match(pattern)?.join('').length ?? 0;

/** Returns false only when `text` is clearly in none of `languages` (ISO 639-1 codes). */
export async function isReadable(text: string, languages: string[]): Promise<boolean> {
  const prose = text.replace(NOT_PROSE, ' ');
  const hanCount = countMatchedCharacters(prose, /\p{sc=Han}+/gu);
  const latinCount = countMatchedCharacters(prose, /\p{sc=Latin}+/gu);
  const otherCount = countMatchedCharacters(prose, OTHER_SCRIPT);
  const hasOtherScript = otherCount >= 2 && otherCount > 0.15 * (hanCount + latinCount / 2);
  if (!hasOtherScript) {
    // Chinese posts often contain English words, so a small share of Han characters is sufficient.
    if (hanCount > 0 && hanCount * 10 >= latinCount) return languages.includes('zh');
    if (latinCount < 12 || (ENGLISH.test(prose) && languages.includes('en'))) return true;
  }
  // Imported lazily: most posts return above, and the detector takes 0.2 s and 50 MB to load.
  const { eld } = await import('eld/extrasmall');
  const scores = eld.detect(prose).getScores();
  const bestScore = Math.max(0, ...Object.values(scores));
  const supportedScore = Math.max(...languages.map((language) => scores[language] ?? 0));
  if (hasOtherScript && !supportedScore) return false;
  return bestScore < MIN_CONFIDENCE || bestScore <= MIN_SCORE_RATIO * supportedScore;
}
