import { createRequire } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import { normalizeUnicode } from './scalar.ts';

// Both libraries are slow to load and rarely needed, and `cleanText` must be synchronous.
const require = createRequire(import.meta.url);
let convertHtml: ((html: string) => string) | undefined;
let entities: typeof import('entities') | undefined;

/** Matches a closing or void tag, so "a<b and c>d" is not treated as markup. */
const MARKUP = /<\/(a|p|span|div|b|i|u|em|strong|li|font|h\d)>|<br ?\/?>|<img [^<>]*src=/i;
const ENTITY = /&#?\w{2,8};/;
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\ufeff\u00a0]/u;

function createHtmlConverter() {
  const { compile } = require('html-to-text') as typeof import('html-to-text');
  const headings = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];
  return compile({
    wordwrap: false,
    preserveNewlines: true,
    limits: { maxDepth: 100 },
    // Weibo's emoji are images whose `alt` attribute is the emoji code.
    formatters: { alt: (image, _, builder) => builder.addInline(image.attribs?.alt ?? '') },
    selectors: [
      { selector: 'a', options: { ignoreHref: true } },
      { selector: 'img', format: 'alt' },
      ...headings.map((selector) => ({ selector, options: { uppercase: false } })),
    ],
  });
}

/** Returns the displayed text: without markup or control characters, and well-formed. */
export function cleanText(rawText: string): string {
  let text = rawText;
  if (MARKUP.test(text)) {
    convertHtml ??= createHtmlConverter();
    text = convertHtml(text);
  } else if (ENTITY.test(text)) {
    entities ??= require('entities') as typeof import('entities');
    text = entities.decodeHTMLStrict(text);
  }
  if (UNPRINTABLE.test(text)) {
    text = stripVTControlCharacters(text)
      .replace(/\r\n?|[\v\f\x85]/g, '\n')
      .replaceAll('\u00a0', ' ')
      .replace(new RegExp(UNPRINTABLE, 'gu'), '');
  }
  return normalizeUnicode(text).trim();
}
