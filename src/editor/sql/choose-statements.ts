import type * as vscode from 'vscode';
import { splitStatements, statementAt, type Statement } from '../../core/sql/statements';
import { Failure } from '../../protocol/failure';

export function allStatements(document: vscode.TextDocument): Statement[] {
  return splitStatements(document.getText());
}

export function statementAtCursor({ document, selection }: vscode.TextEditor): Statement[] {
  const statements = allStatements(document);
  const line = document.lineAt(selection.active);
  // The indentation before a statement, and a comment line above it, belong to it and not to the one before.
  const character = Math.max(selection.active.character, line.firstNonWhitespaceCharacterIndex);
  const offset = document.offsetAt(selection.active.with({ character }));
  const commented = /^\s*(--|\/\*)/.test(line.text) ? statements.find(({ end }) => end >= offset) : undefined;
  const statement = commented ?? statementAt(statements, offset);
  return statement ? [statement] : [];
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
