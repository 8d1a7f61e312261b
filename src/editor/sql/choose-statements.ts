import type * as vscode from 'vscode';
import { splitStatements, statementAt, type Statement } from '../../core/sql/statements';
import { tokenize, type Token } from '../../core/sql/tokens';
import { Failure } from '../../protocol/failure';

export function allStatements(document: vscode.TextDocument): Statement[] {
  return splitStatements(document.getText());
}

export function statementAtCursor({ document, selection }: vscode.TextEditor): Statement[] {
  const statements = allStatements(document);
  const offset = document.offsetAt(selection.active);
  const below = leadsToNext(document, selection.active) ? statements.find(({ start }) => start >= offset) : undefined;
  const statement = below ?? statementAt(statements, offset);
  return statement ? [statement] : [];
}

/** The indentation before a statement, and the comment lines above it, belong to it and not to the one before. */
function leadsToNext(document: vscode.TextDocument, cursor: vscode.Position): boolean {
  if (document.lineAt(cursor).isEmptyOrWhitespace) return false;
  const offset = document.offsetAt(cursor);
  let previous: Token | undefined;
  for (const token of tokenize(document.getText())) {
    if (token.start >= offset) break;
    previous = token;
  }
  return previous?.text === ';' && document.positionAt(previous.start).line < cursor.line;
}

/** The selected text runs as it stands, so that a subquery can be tried alone. Offsets stay those of the document. */
export function selectedStatements({ document, selections }: vscode.TextEditor): Statement[] {
  return selections
    .toSorted((a, b) => a.start.compareTo(b.start))
    .flatMap((selection) => {
      const offset = document.offsetAt(selection.start);
      return splitStatements(document.getText(selection)).map((statement) => ({
        ...statement,
        start: statement.start + offset,
        end: statement.end + offset,
      }));
    });
}

/** A lens outlives an edit for a moment, when its offset may point at another statement. Its text can't mislead. */
export function statementOfLens(document: vscode.TextDocument, { text, start }: Statement): Statement[] {
  const [nearest] = allStatements(document)
    .filter((statement) => statement.text === text)
    .sort((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start));
  if (!nearest) throw new Failure('The statement has just changed. Run it again.');
  return [nearest];
}
