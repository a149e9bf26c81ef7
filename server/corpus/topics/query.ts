/** The keyword query of a topic, parsed. docs/topics.md describes the language. */

import { AppError, type LocalizedMessage } from '../../../common/errors.ts';
import { normalizeSearchText } from '../text/search-text.ts';

export type Query =
  | { kind: 'term'; text: string; prefix: boolean }
  | { kind: 'not'; of: Query }
  | { kind: 'and' | 'or'; of: Query[] };

interface Token {
  kind: 'term' | 'and' | 'or' | 'not' | 'open' | 'close' | 'end';
  text: string;
  position: number;
}

const MAX_DEPTH = 20;

const TOKEN = new RegExp(
  [
    '(?<open>[(（])',
    '(?<close>[)）])',
    '(?<or>[,，、;；|｜\\n]+)',
    '(?<not>-(?=[^\\s-]))',
    '["“”「＂](?<phrase>[^"“”」＂]*)(?<closed>["“”」＂])?',
    '(?<word>[^\\s()（）,，、;；|｜"“”「＂]+)',
  ].join('|'),
  'g',
);

const OPERATORS = new Map<string, Token['kind']>([
  ...['and', '&', '&&', '且', '与'].map((word) => [word, 'and'] as const),
  ...['or', '或'].map((word) => [word, 'or'] as const),
  ...['not', '非'].map((word) => [word, 'not'] as const),
]);

const ERRORS = {
  quote: { en: 'this quotation mark is never closed', zh: '引号没有闭合' },
  bracket: { en: 'this bracket is never closed', zh: '括号没有闭合' },
  stray: { en: 'this bracket closes nothing', zh: '多了一个右括号' },
  keyword: { en: 'a keyword is missing here', zh: '此处缺少关键词' },
  deep: { en: `more than ${MAX_DEPTH} levels of nesting`, zh: `嵌套超过 ${MAX_DEPTH} 层` },
};

function createSyntaxError(position: number, cause: LocalizedMessage): AppError {
  return new AppError(
    {
      en: `At character ${position + 1}: ${cause.en}.`,
      zh: `第 ${position + 1} 个字符：${cause.zh}。`,
    },
    { field: 'rule.query' },
  );
}

function tokenizeQuery(source: string): Token[] {
  const tokens = [...source.matchAll(TOKEN)].map(
    ({ groups = {}, index: position, 0: text }): Token => {
      if (groups.phrase !== undefined) {
        if (!groups.closed) throw createSyntaxError(position, ERRORS.quote);
        return { kind: 'term', text: groups.phrase, position };
      }
      if (groups.word)
        return { kind: OPERATORS.get(normalizeSearchText(text)) ?? 'term', text, position };
      const kind = (['open', 'close', 'or', 'not'] as const).find((name) => groups[name]);
      return { kind: kind ?? 'term', text, position };
    },
  );
  // A comma or line break separates keywords; beside a bracket or operator it is ignored.
  const significant: Token[] = [];
  tokens.forEach((token, index) => {
    const isSeparator = token.kind === 'or' && !OPERATORS.has(normalizeSearchText(token.text));
    const before = significant.at(-1)?.kind ?? 'open';
    const after = tokens[index + 1]?.kind ?? 'close';
    const separates =
      ['term', 'close'].includes(before) && !['close', 'and', 'or', 'not'].includes(after);
    if (!isSeparator || separates) significant.push(token);
  });
  return [...significant, { kind: 'end', text: '', position: source.length }];
}

export function parseQuery(source: string): Query {
  const tokens = tokenizeQuery(source);
  const peek = () => tokens[0] as Token;
  const consume = (kind: Token['kind']) => (peek().kind === kind ? tokens.shift() : undefined);
  const createGroup = (kind: 'and' | 'or', of: Query[]) =>
    of.length > 1 ? { kind, of } : (of[0] as Query);

  function parseOr(depth: number): Query {
    const parts = [parseAnd(depth)];
    while (consume('or')) parts.push(parseAnd(depth));
    return createGroup('or', parts);
  }

  function parseAnd(depth: number): Query {
    const parts = [parseOperand(depth)];
    while (consume('and') || ['term', 'not', 'open'].includes(peek().kind))
      parts.push(parseOperand(depth));
    return createGroup('and', parts);
  }

  function parseOperand(depth: number): Query {
    const { position } = peek();
    if (depth > MAX_DEPTH) throw createSyntaxError(position, ERRORS.deep);
    if (consume('not')) return { kind: 'not', of: parseOperand(depth + 1) };
    if (consume('open')) {
      const inner = parseOr(depth + 1);
      if (!consume('close')) throw createSyntaxError(position, ERRORS.bracket);
      return inner;
    }
    const term = normalizeSearchText(consume('term')?.text ?? '').trim();
    const text = term.replace(/\s*\*+$/, '');
    if (!text) throw createSyntaxError(position, ERRORS.keyword);
    return { kind: 'term', text, prefix: text !== term };
  }

  const query = parseOr(0);
  if (peek().kind !== 'end') throw createSyntaxError(peek().position, ERRORS.stray);
  return query;
}
