import * as vscode from 'vscode';
import type { RunEnd } from '../../core/runs/run';
import type { Workbench } from '../../core/workbench';
import { Failure } from '../../protocol/failure';
import type { Connections } from '../connections/connections';
import type { EngineChooser } from '../engines/engine-chooser';
import { registerCommands } from '../shared/commands';
import { requireTrust } from '../shared/trust';
import { confirmRisks } from '../transfer/confirm-risks';
import type { StartTransfer } from '../transfer/start-transfer';
import { orderOf } from './file-order';
import { transferLenses } from './transfer-lenses';

const VISUAL_EDITOR = 'lakedeck.transferEditor';

export function registerTransferFiles(
  context: vscode.ExtensionContext,
  workbench: Workbench,
  chooser: EngineChooser,
  connections: Connections,
  startTransfer: StartTransfer,
): void {
  const provider: vscode.CustomTextEditorProvider = {
    resolveCustomTextEditor: async (document, panel) => {
      // With it come the transfer code and zod, which activation shouldn't pay for.
      const { TransferEditor } = await import('./transfer-editor');
      new TransferEditor(document, panel, context.extensionUri, workbench, connections);
    },
  };
  context.subscriptions.push(
    vscode.languages.registerCodeLensProvider({ pattern: '**/*.transfer.json' }, transferLenses(chooser)),
    vscode.window.registerCustomEditorProvider(VISUAL_EDITOR, provider, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
  );

  const run = async (uri: unknown, options: { dryRun?: boolean; again?: boolean }): Promise<RunEnd> => {
    requireTrust();
    const file = fileOf(uri);
    const order = await orderOf(await vscode.workspace.openTextDocument(file), workbench);
    const engine = await chooser.forFile(file);
    if (!options.dryRun) await confirmRisks(order);
    return startTransfer({ ...order, ...options, engine });
  };
  const openWith = async (uri: unknown, editor: string): Promise<void> => {
    await vscode.commands.executeCommand('vscode.openWith', fileOf(uri), editor);
  };
  registerCommands(context, {
    runTransferFile: (uri?: unknown, options?: { again?: boolean }) => run(uri, { again: options?.again }),
    dryRunTransferFile: (uri?: unknown) => run(uri, { dryRun: true }),
    openTransferEditor: (uri?: unknown) => openWith(uri, VISUAL_EDITOR),
    openTransferText: (uri?: unknown) => openWith(uri, 'default'),
  });
}

/** A menu or a lens names the file; from the palette it is that of the active tab. */
function fileOf(given: unknown): vscode.Uri {
  if (given instanceof vscode.Uri) return given;
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom) return input.uri;
  throw new Failure('Open a transfer file first.');
}
