import * as vscode from 'vscode';
import type { EngineChooser } from '../engines/engine-chooser';
import { lensesEnabled, onDidChangeLensSetting } from '../shared/lens-setting';

const LENSES = {
  '$(play)\u00a0Run': 'lakedeck.runTransferFile',
  '$(checklist)\u00a0Dry Run': 'lakedeck.dryRunTransferFile',
  '$(open-preview)\u00a0Visual Editor': 'lakedeck.openTransferEditor',
};

export function transferLenses({ files }: EngineChooser): vscode.CodeLensProvider {
  return {
    onDidChangeCodeLenses: (listener) =>
      vscode.Disposable.from(onDidChangeLensSetting(listener), files.onDidChange(listener)),
    provideCodeLenses: (document) => {
      const engine = { [`$(server-process)\u00a0Engine: ${files.of(document.uri)}`]: 'lakedeck.chooseEngine' };
      return Object.entries(lensesEnabled(document) ? { ...LENSES, ...engine } : {}).map(
        ([title, command]) =>
          new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command, arguments: [document.uri] }),
      );
    },
  };
}
