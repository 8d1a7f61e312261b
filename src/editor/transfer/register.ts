import * as vscode from 'vscode';
import type { RunEnd } from '../../core/runs/run';
import type { Workbench } from '../../core/workbench';
import type { Connection } from '../connections/connection-store';
import type { Connections } from '../connections/connections';
import { registerCommands } from '../shared/commands';
import { requireTrust } from '../shared/trust';
import { portablePath } from '../shared/workspace';
import { askTransfer } from './ask-transfer';
import { transferStarter, type StartTransfer } from './start-transfer';

export function registerTransfer(
  context: vscode.ExtensionContext,
  workbench: Workbench,
  connections: Connections,
): StartTransfer {
  const { root } = workbench;
  const startTransfer = transferStarter(workbench, connections.passwords);
  const askAndStart = async (given: { from?: string; connection?: Connection }): Promise<RunEnd> => {
    requireTrust();
    return startTransfer({ spec: await askTransfer(root, connections, given), folder: root });
  };
  registerCommands(context, {
    transfer: (uri?: unknown) => askAndStart(uri instanceof vscode.Uri ? { from: portablePath(root, uri.fsPath) } : {}),
    transferToConnection: (connection: Connection) => askAndStart({ connection }),
  });
  return startTransfer;
}
