export interface Token {
  kind: 'word' | 'string' | 'quoted-name' | 'symbol';
  text: string;
  /** In UTF-16 units, as editors count. */
  start: number;
  end: number;
}

// DuckDB takes these Unicode spaces as white space; any other character past ASCII may be part of a name.
const SPACE = String.raw`\s\u200b-\u200f\u2060`;
const LETTER = String.raw`(?:[A-Za-z_]|[^\0-\x7f${SPACE}])`;
const OPENING = new RegExp(
  String.raw`(?<skip>[${SPACE}]+|--[^\r\n]*)|(?<open>/\*|[eE]?'|"|\$(?:${LETTER}(?:${LETTER}|\d)*)?\$)|(?<word>${LETTER}(?:${LETTER}|[\d$])*)|[^]`,
  'y',
);

/** DuckDB's SQL as tokens, without white space and comments. What is left unclosed runs to the end as one token. */
export function* tokenize(sql: string): Generator<Token> {
  for (let start = 0; start < sql.length;) {
    OPENING.lastIndex = start;
    const { skip, open, word } = OPENING.exec(sql)?.groups ?? {};
    let end = OPENING.lastIndex;
    let kind: Token['kind'] | undefined;
    if (open) {
      const closed = closingOf(open, sql, end);
      end = closed ?? sql.length;
      // An unclosed comment is kept, so that the engine reports it instead of the rest being skipped silently.
      if (closed === undefined) kind = 'symbol';
      else if (open !== '/*') kind = open === '"' ? 'quoted-name' : 'string';
    } else if (!skip) {
      kind = word ? 'word' : 'symbol';
    }
    if (kind) yield { kind, text: sql.slice(start, end), start, end };
    start = end;
  }
}

const MARKS: Record<string, RegExp> = { '/*': /\/\*|\*\//g, "'": /''?/g, "e'": /\\[^]|''?/g, '"': /""?/g };

function closingOf(open: string, sql: string, from: number): number | undefined {
  const marks = MARKS[open.toLowerCase()];
  if (!marks) {
    const dollarTag = sql.indexOf(open, from);
    return dollarTag < 0 ? undefined : dollarTag + open.length;
  }
  let depth = 1;
  marks.lastIndex = from;
  for (let mark = marks.exec(sql); mark; mark = marks.exec(sql)) {
    if (mark[0] === '/*') depth++;
    else if (mark[0] === '*/' || mark[0].length === 1) depth--;
    if (depth === 0) return marks.lastIndex;
  }
  return undefined;
}
