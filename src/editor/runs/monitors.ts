import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { runLogPath } from '../../core/runs/history';
import type { StateFolder } from '../../core/workspace/state-folder';
import { Failure } from '../../protocol/failure';
import { Monitor } from './monitor';
import type { RunActions } from './run-actions';

/** A run that is going on has a tab of its own. That of a finished run is used again, so tabs don't pile up. */
export class Monitors {
  private readonly open = new Set<Monitor>();

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly state: StateFolder,
    private readonly actions: RunActions,
  ) {}

  show(id: string, preserveFocus: boolean): void {
    if (!existsSync(runLogPath(this.state, id))) throw new Failure('This run is no longer in the history.');
    const monitors = [...this.open];
    const monitor = monitors.find((open) => open.id === id) ?? monitors.find((open) => open.isOver);
    if (monitor) {
      monitor.show(id);
      monitor.panel.reveal(undefined, preserveFocus);
    } else {
      this.create(id, preserveFocus);
    }
  }

  /** Closes the tabs of runs that have left the history. */
  closeRemoved(): void {
    for (const { id, panel } of this.open) if (!existsSync(runLogPath(this.state, id))) panel.dispose();
  }

  private create(id: string, preserveFocus: boolean): void {
    const place = { viewColumn: vscode.ViewColumn.Active, preserveFocus };
    // A page that stays loaded keeps its zoom and selection, and needs no second reading of the log.
    const panel = vscode.window.createWebviewPanel('lakedeck.monitor', 'Run', place, { retainContextWhenHidden: true });
    panel.iconPath = new vscode.ThemeIcon('pulse');
    const monitor = new Monitor(panel, this.extensionUri, this.state, this.actions, id);
    this.open.add(monitor);
    panel.onDidDispose(() => this.open.delete(monitor));
  }
}
