import * as vscode from 'vscode';
import { lensesEnabled, onDidChangeLensSetting } from '../shared/lens-setting';
import { allStatements } from './choose-statements';

/** A database dump has a statement a line, and that many lenses would slow the editor. */
const MAX_LENSES = 1000;

export class RunLenses implements vscode.CodeLensProvider {
  readonly onDidChangeCodeLenses = onDidChangeLensSetting;

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    if (!lensesEnabled(document)) return [];
    const statements = allStatements(document);
    return statements.slice(0, MAX_LENSES).flatMap((statement, index) => {
      const start = document.positionAt(statement.start);
      const lens = (title: string, command: string, ...rest: unknown[]): vscode.CodeLens =>
        new vscode.CodeLens(new vscode.Range(start, start), { title, command, arguments: [document.uri, ...rest] });
      const run = lens('$(play)\u00a0Run', 'lakedeck.runLens', statement);
      return index === 0 && statements.length > 1 ? [run, lens('$(run-all)\u00a0Run File', 'lakedeck.runFile')] : [run];
    });
  }
}
