import * as vscode from 'vscode';
import type { Workbench } from '../../core/workbench';
import type { Connection } from '../connections/connection-store';
import type { Connections } from '../connections/connections';
import type { EngineChooser } from '../engines/engine-chooser';
import { registerCommands } from '../shared/commands';
import { requireTrust } from '../shared/trust';
import { portablePath } from '../shared/workspace';
import { askTransfer } from './ask-transfer';
import { PlanDocuments } from './plan-documents';
import { saveTransfer } from './save-transfer';
import { transferStarter, type StartTransfer } from './start-transfer';

export function registerTransfer(
  context: vscode.ExtensionContext,
  workbench: Workbench,
  chooser: EngineChooser,
  connections: Connections,
): StartTransfer {
  const { root } = workbench;
  const plans = new PlanDocuments();
  context.subscriptions.push(plans.register());
  const startTransfer = transferStarter(workbench, chooser, connections.passwords, plans);
  const askAndStart = async (given: { from?: string; connection?: Connection }): Promise<void> => {
    requireTrust();
    const { spec, engine, next } = await askTransfer(root, chooser, connections, given);
    await (next === 'save'
      ? saveTransfer(spec, root)
      : startTransfer({ spec, folder: root, engine, dryRun: next === 'dryRun' }));
  };
  registerCommands(context, {
    transfer: (uri?: unknown) => askAndStart(uri instanceof vscode.Uri ? { from: portablePath(root, uri.fsPath) } : {}),
    transferToConnection: (connection: Connection) => askAndStart({ connection }),
  });
  return startTransfer;
}
