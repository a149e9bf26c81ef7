/**
 * The first passages are short, so that the first one, two and four of them simulate authors with
 * little text. A Chinese character has a width of 3.
 */
const PASSAGE_WIDTHS = [160, 480, 640, 640, 640, 640, 640, 640, 640];

/** The passage count of each text level. */
export const LEVELS = [1, 2, 4, PASSAGE_WIDTHS.length];

/** An author's joined texts are truncated to this length. */
export const MAX_CHARACTERS = 8000;

const getCharacterWidth = (character: string) => (character < '\u2e80' ? 1 : 3);

/** Splits `text` into passages for the encoder, at a space where possible. */
export function splitPassages(text: string): string[] {
  let rest = [...text.trim()];
  return PASSAGE_WIDTHS.flatMap((width) => {
    let end = 0;
    for (let used = 0; end < rest.length && used < width; end++)
      used += getCharacterWidth(rest[end] ?? '');
    const space = end < rest.length ? rest.lastIndexOf(' ', end) : -1;
    if (space > 0.8 * end) end = space;
    const passage = rest.slice(0, end).join('');
    rest = rest.slice(end);
    return passage.trim() ? [passage] : [];
  });
}

export function joinAuthorTexts(texts: string[]): string {
  return texts.join('\n').slice(0, MAX_CHARACTERS).toWellFormed().trim();
}

/** The last passage may be short, so a level starts halfway between its count and the previous. */
export function getTextLevel(passageCount: number): number {
  return LEVELS.findLastIndex(
    (count, index) => passageCount > (count + (LEVELS[index - 1] ?? 0)) / 2,
  );
}
