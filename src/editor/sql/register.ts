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
    runSelection: (uri?: unknown) => runner.run(editor(uri).document, selectedStatements(editor(uri))),
    runStatement: (uri?: unknown) => runner.run(editor(uri).document, statementAtCursor(editor(uri))),
    runLens: async (uri: vscode.Uri, statement: Statement) => {
      const document = await vscode.workspace.openTextDocument(uri);
      return runner.run(document, statementOfLens(document, statement));
    },
    cancelSql: (uri?: unknown) => runner.cancel(findEditor(uri)?.document),
    newQuery: async () => {
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'sql' }));
    },
  });
}

function editor(uri?: unknown): vscode.TextEditor {
  const found = findEditor(uri);
  if (!found) throw new Failure('Open a SQL file first.');
  return found;
}

/** A button in a title names its file, which is not the active editor's while the Output panel has the focus. */
function findEditor(uri: unknown): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors, tabGroups } = vscode.window;
  if (!(uri instanceof vscode.Uri)) return activeTextEditor;
  const inActiveGroup = visibleTextEditors.filter(
    ({ viewColumn }) => viewColumn === tabGroups.activeTabGroup.viewColumn,
  );
  return [activeTextEditor, ...inActiveGroup, ...visibleTextEditors].find(
    (shown) => shown?.document.uri.toString() === uri.toString(),
  );
}
