import * as vscode from 'vscode';

const SETTING = 'lakedeck.codeLens';

export function lensesEnabled(document: vscode.TextDocument): boolean {
  return vscode.workspace.getConfiguration(undefined, document).get<boolean>(SETTING) ?? true;
}

export const onDidChangeLensSetting: vscode.Event<void> = (listener) =>
  vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(SETTING)) listener();
  });
