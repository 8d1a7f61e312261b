import { tokenize, type Token } from './tokens';

/**
 * `table`: `FROM 'path'`. `described`: `DESCRIBE 'path'`. `read`: a path that a reading function or statement takes.
 * `write`: a path that may not exist yet.
 */
export type PathUse = 'table' | 'described' | 'read' | 'write';

export interface PathLiteral {
  path: string;
  use: PathUse;
  start: number;
  end: number;
  /** For a table: the user has named it. */
  aliased: boolean;
}

const words = (list: string): Set<string> => new Set(list.split(' '));
const READER =
  /^(read_((csv|(nd)?json(_objects)?)(_auto)?|parquet|text|blob|duckdb)|parquet_(scan|schema|bloom_probe|((file|full|kv)_)?metadata)|sniff_csv|glob)$/;
const BEFORE_TABLE = words('from join using pivot unpivot');
const DESCRIBES = words('describe desc show summarize');
const AFTER_TABLES = words(
  'values select where group having window qualify order limit union except intersect set returning',
);
const FUNCTIONS_WITH_FROM = words('extract trim substring overlay');
const NOT_AN_ALIAS = new Set([
  ...AFTER_TABLES,
  ...words('offset fetch on using join inner left right full cross natural positional asof semi anti'),
  ...words('tablesample pivot unpivot when with for into'),
]);

/** What is known inside one pair of brackets. */
interface Scope {
  /** The word before the bracket. */
  opener: string;
  listsTables: boolean;
  listsPaths: boolean;
}

/** The places where a statement names a local file in a plain string. */
export function findPathLiterals(sql: string): PathLiteral[] {
  const tokens = [...tokenize(sql)];
  const wordAt = (index: number): string => tokens[index]?.text.toLowerCase() ?? '';
  const outer: Scope[] = [];
  let scope: Scope = { opener: '', listsTables: false, listsPaths: false };
  const found: PathLiteral[] = [];

  const isClause = (index: number): boolean =>
    !FUNCTIONS_WITH_FROM.has(scope.opener) &&
    !(wordAt(index - 1) === 'distinct' && /^(is|not)$/.test(wordAt(index - 2)));

  const useAt = (index: number): PathUse | undefined => {
    const before = wordAt(index - 1);
    if (outer.length === 0) {
      const statement = wordAt(0);
      if (statement === 'copy') return before === 'to' ? 'write' : before === 'from' ? 'read' : undefined;
      if (statement === 'import') return 'read';
      if (/^(attach|export)$/.test(statement)) return /^(as|use)$/.test(before) ? undefined : 'write';
    }
    if (DESCRIBES.has(before)) return 'described';
    if (BEFORE_TABLE.has(before) ? isClause(index - 1) : /^[,(:]$/.test(before) && scope.listsTables) return 'table';
    const isArgument = scope.listsPaths ? /^[[,]$/.test(before) : before === '(' && READER.test(scope.opener);
    // 'data/' || name is computed, and so is left to DuckDB.
    return isArgument && /^[,)\]]$/.test(wordAt(index + 1)) ? 'read' : undefined;
  };

  tokens.forEach((token, index) => {
    const word = wordAt(index);
    if (/^[([{]$/.test(word)) {
      const listsPaths = word === '[' && wordAt(index - 1) === '(' && READER.test(scope.opener);
      outer.push(scope);
      // After a value, GLOB is the operator.
      const isOperator =
        wordAt(index - 1) === 'glob' && !(scope.listsTables && /^(from|join|,)$/.test(wordAt(index - 2)));
      const opener = isOperator ? '' : wordAt(index - 1);
      const groupsTables = word === '(' && scope.listsTables && /^(from|join|,|\()$/.test(opener);
      scope = { opener, listsTables: groupsTables, listsPaths };
    } else if (/^[)\]}]$/.test(word)) {
      scope = outer.pop() ?? scope;
    } else if (word === 'from' && isClause(index)) {
      scope.listsTables = true;
    } else if (AFTER_TABLES.has(word)) {
      scope.listsTables = false;
    }
    const path = pathIn(token);
    const use = path === undefined ? undefined : useAt(index);
    if (path === undefined || !use || (token.kind === 'quoted-name' && use !== 'table' && use !== 'described')) return;
    const next = tokens[index + 1];
    // In "my schema".orders, the quoted name is not a file.
    if (next?.text === '.') return;
    const isNamedAfter = next !== undefined && next.kind !== 'symbol' && !NOT_AN_ALIAS.has(wordAt(index + 1));
    const aliased = isNamedAfter || wordAt(index - 1) === ':';
    found.push({ path, use, start: token.start, end: token.end, aliased });
  });
  return found;
}

function pathIn({ kind, text }: Token): string | undefined {
  const quote = text.charAt(0);
  if (kind === 'symbol' || (quote !== "'" && quote !== '"')) return undefined;
  const path = text.slice(1, -1).replaceAll(quote + quote, quote);
  const isUrlOrSpecial = /^([a-z][a-z\d+]+:|:memory:|$)/i.test(path);
  return isUrlOrSpecial ? undefined : path;
}

/** Whether the statement keeps its query for later, as a view or a macro does. */
export function storesQuery(sql: string): boolean {
  const start: string[] = [];
  for (const token of tokenize(sql)) if (start.push(token.text) === 6) break;
  return /^(create (or replace )?(temp(orary)? )?(recursive )?(view|macro|function)|prepare) /i.test(start.join(' '));
}
