/** The form in which text is matched: letter case, full-width forms and spacing do not count. */
export function normalizeSearchText(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s{2,}|[^\S ]/g, ' ');
}
