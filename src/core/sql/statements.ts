import { tokenize } from './tokens';

/** A statement without the comments around it and its semicolon. Offsets are in UTF-16 units. */
export interface Statement {
  text: string;
  start: number;
  end: number;
}

export function splitStatements(sql: string): Statement[] {
  const spans: { start: number; end: number }[] = [];
  let open: { start: number; end: number } | undefined;
  for (const { text, start, end } of tokenize(sql)) {
    if (text === ';') open = undefined;
    else if (open) open.end = end;
    else spans.push((open = { start, end }));
  }
  return spans.map(({ start, end }) => ({ text: sql.slice(start, end), start, end }));
}

/** The statement that the cursor is in or follows; before the first one, that one. */
export function statementAt(statements: Statement[], offset: number): Statement | undefined {
  return statements.findLast((statement) => statement.start <= offset) ?? statements[0];
}
