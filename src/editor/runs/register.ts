import type * as vscode from 'vscode';
import type { Workbench } from '../../core/workbench';
import type { EngineChooser } from '../engines/engine-chooser';
import { registerCommands } from '../shared/commands';
import type { StartTransfer } from '../transfer/start-transfer';
import { Monitors } from './monitors';
import { RunActions } from './run-actions';
import { RunsTree } from './runs-tree';

/** The tree passes its item; the monitor and notifications pass an id. */
type RunReference = string | { id: string };

export function registerRuns(
  context: vscode.ExtensionContext,
  workbench: Workbench,
  chooser: EngineChooser,
  start: StartTransfer,
): void {
  const actions = new RunActions(workbench, chooser, start);
  const monitors = new Monitors(context.extensionUri, workbench.state, actions);
  const tree = new RunsTree(workbench, actions);
  context.subscriptions.push(tree);

  const idOf = (run: RunReference): string => (typeof run === 'string' ? run : run.id);
  registerCommands(context, {
    openRun: (run: RunReference, options?: { preserveFocus?: boolean }) =>
      monitors.show(idOf(run), options?.preserveFocus ?? false),
    openSelectedRun: () => {
      const [id, ...others] = tree.selectedIds;
      if (id !== undefined && others.length === 0) monitors.show(id, true);
    },
    cancelRun: (run: RunReference) => workbench.activeRuns.get(idOf(run))?.cancel(),
    retryRunNow: (run: RunReference) => workbench.activeRuns.get(idOf(run))?.retryNow(),
    resumeRun: (run: RunReference) => actions.resume(idOf(run)),
    resumeRunOn: (run: RunReference) => actions.resumeOnChosenEngine(idOf(run)),
    openRejectedRows: (run: RunReference) => actions.openRejectedRows(idOf(run)),
    removeRun: async (run?: RunReference) => {
      const { selectedIds } = tree;
      await actions.remove(run === undefined || selectedIds.includes(idOf(run)) ? selectedIds : [idOf(run)]);
      monitors.closeRemoved();
      await tree.refresh();
    },
    loadMoreRuns: () => tree.loadMore(),
  });
}
