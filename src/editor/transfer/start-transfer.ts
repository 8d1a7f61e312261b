import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { PUBLIC_ENGINE } from '../../core/engines/public-engine';
import type { MysqlAddress } from '../../core/mysql/address';
import { rejectedRowsPath } from '../../core/runs/history';
import type { Run, RunEnd } from '../../core/runs/run';
import type { TransferRequest } from '../../core/transfer/run-transfer';
import type { Workbench } from '../../core/workbench';
import { WRONG_PASSWORD } from '../connections/login';
import type { Passwords } from '../connections/passwords';
import type { EngineChooser } from '../engines/engine-chooser';
import { refusalRemedy } from '../engines/engine-looks';
import { notify, type Actions } from '../shared/notify';
import { clip } from '../shared/plain-text';
import { showRunProgress } from '../shared/run-progress';
import { requireTrust } from '../shared/trust';
import { confirmRisks } from './confirm-risks';
import type { PlanDocuments } from './plan-documents';
import { inEditorWords, remediesIn, withRemedy } from './remedies';

export type EditorTransfer = Omit<TransferRequest, 'credentials'>;

/** The editor's one way to run a transfer: it owns the password, the progress, cancel and the final message. */
export type StartTransfer = (request: EditorTransfer) => Promise<RunEnd>;

const LEVELS = { completed: 'info', cancelled: 'warning', failed: 'error' } as const;
const HEADLINE_LENGTH = 400;

export function transferStarter(
  workbench: Workbench,
  chooser: Pick<EngineChooser, 'existing'>,
  passwords: Passwords,
  plans: PlanDocuments,
): StartTransfer {
  return async function startTransfer(asked) {
    requireTrust();
    // With it come mysql2 and zod, which activation shouldn't pay for.
    const { runTransfer } = await import('../../core/transfer/run-transfer');
    const request = { ...asked, engine: await chooser.existing(asked.engine ?? PUBLIC_ENGINE) };
    let askAgain: (() => Promise<unknown>) | undefined;
    const credentials = (address: MysqlAddress, connectionName?: string): Promise<MysqlAddress> => {
      // A password in the request's own URL would win over any that the user enters.
      if (address.password === undefined) askAgain = () => passwords.ask(address, connectionName, WRONG_PASSWORD);
      return passwords.complete(address, connectionName);
    };

    const run = runTransfer(workbench, { ...request, credentials });
    if (!request.dryRun) openMonitorOnceStarted(run);
    const end = await showRunProgress(run);
    const engineRemedy = end.status === 'completed' ? undefined : refusalRemedy(run.engine);

    if (end.details.badLogin && askAgain) {
      announce(run, end, {
        'Enter Password…': async () => {
          await askAgain?.();
          await startTransfer(request);
        },
      });
    } else if (request.dryRun && end.status !== 'cancelled' && !engineRemedy) {
      await plans.show(run.state.start.title, inEditorWords(end.message));
    } else if (!request.dryRun || !run.signal.aborted) {
      announce(run, end, { ...engineRemedy, ...nextSteps(run, end, request, startTransfer) });
    }
    return end;
  };
}

/** Not before the first stage, since until then a password may be being asked for. */
function openMonitorOnceStarted(run: Run): void {
  if (!vscode.workspace.getConfiguration('lakedeck').get<boolean>('openMonitor')) return;
  const unsubscribe = run.onEvent(({ type }) => {
    if (type !== 'stage') return;
    unsubscribe();
    void vscode.commands.executeCommand('lakedeck.openRun', run.id, { preserveFocus: true });
  });
}

function nextSteps(run: Run, { message }: RunEnd, request: EditorTransfer, start: StartTransfer): Actions {
  const actions: Actions = {};
  // A button is offered only beside the words that explain it. The monitor has all of both.
  for (const remedy of remediesIn(headline(message))) {
    actions[remedy.label] = async () => {
      const order = withRemedy(request, remedy);
      if (remedy.set?.mode) await confirmRisks(order);
      await start(order);
    };
  }
  if (existsSync(rejectedRowsPath(run.folder, run.id))) {
    actions['Open Rejected Rows'] = () => vscode.commands.executeCommand('lakedeck.openRejectedRows', run.id);
  }
  return actions;
}

function announce(run: Run, { status, message }: RunEnd, actions: Actions): void {
  notify(LEVELS[status], inEditorWords(headline(message)), {
    ...actions,
    'Show Details': () => vscode.commands.executeCommand('lakedeck.openRun', run.id),
  });
}

/** A notification runs lines together, so it gets only what comes before a list. */
function headline(message: string): string {
  const [start = ''] = message.split(/\n(?:- |.*:\n)/, 1);
  return clip(start.replaceAll('\n', ' '), HEADLINE_LENGTH);
}
