import * as vscode from 'vscode';
import type { MysqlAddress } from '../../core/mysql/address';
import type { RunEnd } from '../../core/runs/run';
import type { TransferRequest } from '../../core/transfer/run-transfer';
import type { Workbench } from '../../core/workbench';
import { WRONG_PASSWORD } from '../connections/login';
import type { Passwords } from '../connections/passwords';
import { notify, type Actions } from '../shared/notify';
import { showRunProgress } from '../shared/run-progress';
import { requireTrust } from '../shared/trust';

export type EditorTransfer = Omit<TransferRequest, 'credentials'>;

/** The editor's one way to run a transfer: it owns the password, the progress, cancel and the final message. */
export type StartTransfer = (request: EditorTransfer) => Promise<RunEnd>;

export function transferStarter(workbench: Workbench, passwords: Passwords): StartTransfer {
  return async function startTransfer(request) {
    requireTrust();
    // With it come mysql2 and zod, which activation shouldn't pay for.
    const { runTransfer } = await import('../../core/transfer/run-transfer');
    let askAgain: (() => Promise<unknown>) | undefined;
    const credentials = (address: MysqlAddress, connectionName?: string): Promise<MysqlAddress> => {
      // A password in the request's own URL would win over any that the user enters.
      if (address.password === undefined) askAgain = () => passwords.ask(address, connectionName, WRONG_PASSWORD);
      return passwords.complete(address, connectionName);
    };

    const run = runTransfer(workbench, { ...request, credentials });
    const end = await showRunProgress(run);

    const actions: Actions = {};
    if (end.details.badLogin && askAgain) {
      actions['Enter Password…'] = async () => {
        await askAgain?.();
        await startTransfer(request);
      };
    }
    // Where the message offers the command line's flag, the editor offers a button.
    if (end.message.includes('--again')) actions['Load Again'] = () => startTransfer({ ...request, again: true });
    if (end.status === 'failed' || end.message.includes('\n')) {
      actions['Show Log'] = () => vscode.commands.executeCommand('lakedeck.showLog');
    }
    notify(({ completed: 'info', cancelled: 'warning', failed: 'error' } as const)[end.status], end.message, actions);
    return end;
  };
}
