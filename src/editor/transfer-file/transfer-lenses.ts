import * as vscode from 'vscode';
import { lensesEnabled, onDidChangeLensSetting } from '../shared/lens-setting';

const LENSES = {
  '$(play)\u00a0Run': 'lakedeck.runTransferFile',
  '$(checklist)\u00a0Dry Run': 'lakedeck.dryRunTransferFile',
  '$(open-preview)\u00a0Visual Editor': 'lakedeck.openTransferEditor',
};

export const transferLenses: vscode.CodeLensProvider = {
  onDidChangeCodeLenses: onDidChangeLensSetting,
  provideCodeLenses: (document) =>
    Object.entries(lensesEnabled(document) ? LENSES : {}).map(
      ([title, command]) =>
        new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command, arguments: [document.uri] }),
    ),
};
