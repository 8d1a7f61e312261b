import * as vscode from 'vscode';
import type { Statement } from '../../core/sql/statements';
import type { Workbench } from '../../core/workbench';
import { Failure } from '../../protocol/failure';
import type { EngineChooser } from '../engines/engine-chooser';
import type { ResultsView } from '../results/results-view';
import { registerCommands } from '../shared/commands';
import { allStatements, selectedStatements, statementAtCursor, statementOfLens } from './choose-statements';
import { ErrorMarks } from './error-marks';
import { RunLenses } from './run-lenses';
import { ScriptRunner } from './script-runner';

export function registerSql(
  context: vscode.ExtensionContext,
  workbench: Workbench,
  chooser: EngineChooser,
  results: ResultsView,
): void {
  const marks = new ErrorMarks();
  const runner = new ScriptRunner(workbench, chooser, results, marks);
  context.subscriptions.push(
    marks,
    vscode.languages.registerCodeLensProvider({ language: 'sql' }, new RunLenses()),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => runner.endSession(uri, workbench.engines)),
    chooser.onDidLeave(({ file, engine }) => runner.endSession(file, [engine])),
  );
  registerCommands(context, {
    runFile: async (uri?: unknown) => {
      const document = uri instanceof vscode.Uri ? await vscode.workspace.openTextDocument(uri) : editor().document;
      return runner.run(document, allStatements(document));
    },
    runSelection: () => runner.run(editor().document, selectedStatements(editor())),
    runStatement: () => runner.run(editor().document, statementAtCursor(editor())),
    runLens: async (uri: vscode.Uri, statement: Statement) => {
      const document = await vscode.workspace.openTextDocument(uri);
      return runner.run(document, statementOfLens(document, statement));
    },
    cancelSql: () => runner.cancel(vscode.window.activeTextEditor?.document),
    newQuery: async () => {
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'sql' }));
    },
  });
}

function editor(): vscode.TextEditor {
  const active = vscode.window.activeTextEditor;
  if (!active) throw new Failure('Open a SQL file first.');
  return active;
}
