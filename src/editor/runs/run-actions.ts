import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { FollowedRun } from '../../core/runs/followed-run';
import { rejectedRowsPath, removeRun, runLogPath } from '../../core/runs/history';
import type { RunEnd } from '../../core/runs/run';
import { quoteText } from '../../core/sql/quote';
import type { TransferOrder } from '../../core/transfer/run-transfer';
import type { Workbench } from '../../core/workbench';
import type { RunAction } from '../../protocol/monitor-page';
import type { RunState } from '../../protocol/run-state';
import { countOf } from '../../protocol/wording';
import type { EngineChooser } from '../engines/engine-chooser';
import { confirm } from '../shared/notify';
import { requireTrust } from '../shared/trust';
import { portablePath } from '../shared/workspace';
import { confirmRisks } from '../transfer/confirm-risks';
import { remediesIn, withRemedy, type Remedy } from '../transfer/remedies';
import type { StartTransfer } from '../transfer/start-transfer';

/** What the user does with a run, from the tree, the monitor or a notification. */
export class RunActions {
  constructor(
    private readonly workbench: Workbench,
    private readonly chooser: EngineChooser,
    private readonly startTransfer: StartTransfer,
  ) {}

  /** Only the window that owns a run can steer it. */
  available(id: string, run: RunState): RunAction[] {
    if (this.workbench.activeRuns.has(id)) return run.waiting.size > 0 ? ['retryRunNow', 'cancelRun'] : ['cancelRun'];
    const actions: RunAction[] = [];
    if (isRepeatable(run) && run.status !== 'completed') actions.push('resumeRun');
    if (existsSync(rejectedRowsPath(this.workbench.state, id))) actions.push('openRejectedRows');
    return actions;
  }

  remedies(run: RunState): Remedy[] {
    return isRepeatable(run) ? remediesIn(run.message) : [];
  }

  /** The same order loads only what is missing. */
  async resume(id: string, remedy?: Remedy): Promise<RunEnd> {
    requireTrust();
    const recorded = await this.orderOf(id);
    const order = remedy ? withRemedy(recorded, remedy) : recorded;
    await confirmRisks({ ...order, again: recorded.again });
    return this.startTransfer(order);
  }

  async resumeOnChosenEngine(id: string): Promise<RunEnd> {
    requireTrust();
    const order = await this.orderOf(id);
    const engine = await this.chooser.ask({ title: 'Resume' }, 'Which engine loads the rest?', order.engine);
    await confirmRisks(order);
    return this.startTransfer({ ...order, engine });
  }

  async openRejectedRows(id: string): Promise<void> {
    requireTrust();
    const { root, state } = this.workbench;
    const content = `SELECT * FROM ${quoteText(portablePath(root, rejectedRowsPath(state, id)))};\n`;
    const document = await vscode.workspace.openTextDocument({ language: 'sql', content });
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('lakedeck.runFile', document.uri);
  }

  async remove(ids: string[]): Promise<void> {
    const { state, activeRuns } = this.workbench;
    const removed = ids.filter((id) => !activeRuns.has(id));
    if (removed.some((id) => existsSync(rejectedRowsPath(state, id)))) {
      const question = `Remove ${countOf(removed.length, 'run')} from the history?`;
      if (!(await confirm(question, 'The rejected rows are deleted too.', 'Remove'))) return;
    }
    for (const id of removed) await removeRun(state, id);
  }

  private async orderOf(id: string): Promise<TransferOrder> {
    const { parseOrder } = await import('./recorded-order');
    const { state } = await FollowedRun.open(runLogPath(this.workbench.state, id));
    return parseOrder(state.start.request);
  }
}

function isRepeatable({ start, status }: RunState): boolean {
  const isDryRun = (start.request as Partial<TransferOrder> | null | undefined)?.dryRun === true;
  return start.kind === 'transfer' && status !== 'running' && !isDryRun;
}
