import * as vscode from 'vscode';
import { RunList, type ListedRun } from '../../core/runs/run-list';
import type { Workbench } from '../../core/workbench';
import { formatCount } from '../../protocol/wording';
import { Poller } from '../shared/poller';
import { treeItem } from '../shared/tree-item';
import type { RunActions } from './run-actions';
import { describeRun, runItem, unreadableRunItem } from './run-item';

/** Polled, since file watchers skip ignored folders and network drives. An idle look is one `stat`. */
const POLL_MS = 500;

const MORE = { more: true };
type RunNode = ListedRun | typeof MORE;

/** The workspace's runs, newest first. It reads nothing while it is hidden. */
export class RunsTree implements vscode.TreeDataProvider<RunNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<RunNode[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly list: RunList;
  private readonly view: vscode.TreeView<RunNode>;
  private readonly poller = new Poller(POLL_MS, () => this.look());
  private firstLook?: Promise<void>;
  /** What the rows of unfinished runs say, to redraw only those that change. */
  private readonly shown = new Map<ListedRun, string>();

  constructor(
    workbench: Workbench,
    private readonly actions: RunActions,
  ) {
    this.list = new RunList(workbench.state);
    this.view = vscode.window.createTreeView('lakedeck.runs', { treeDataProvider: this, canSelectMany: true });
    this.view.onDidChangeVisibility(({ visible }) => visible && this.refresh());
  }

  get selectedIds(): string[] {
    return this.view.selection.flatMap((node) => ('id' in node ? node.id : []));
  }

  async getChildren(parent?: RunNode): Promise<RunNode[]> {
    if (parent) return [];
    await (this.firstLook ??= this.refresh());
    return this.list.unlisted > 0 ? [...this.list.runs, MORE] : this.list.runs;
  }

  getTreeItem(node: RunNode): vscode.TreeItem {
    if ('more' in node) {
      return treeItem('Load More', {
        id: 'more',
        description: `${formatCount(this.list.unlisted)} older`,
        iconPath: new vscode.ThemeIcon('ellipsis'),
        command: { command: 'lakedeck.loadMoreRuns', title: 'Load More' },
      });
    }
    if ('problem' in node) return unreadableRunItem(node.id, node.problem);
    const { state } = node.run;
    if (state.status === 'running') this.shown.set(node, describeRun(state));
    return runItem(node.id, state, this.actions.available(node.id, state));
  }

  refresh(): Promise<void> {
    return this.poller.now();
  }

  loadMore(): Promise<void> {
    this.list.extend();
    return this.refresh();
  }

  dispose(): void {
    vscode.Disposable.from(this.poller, this.view, this.changed).dispose();
  }

  private async look(): Promise<boolean> {
    const { runs, unlisted } = this.list;
    await this.list.refresh();
    const isSameList =
      unlisted === this.list.unlisted &&
      runs.length === this.list.runs.length &&
      runs.every((listed, place) => listed === this.list.runs[place]);
    if (isSameList) {
      const moved = [...this.shown].filter(([node, text]) => 'run' in node && describeRun(node.run.state) !== text);
      for (const [node] of moved) this.shown.delete(node);
      if (moved.length > 0) this.changed.fire(moved.map(([node]) => node));
    } else {
      this.shown.clear();
      this.changed.fire(undefined);
    }
    return this.view.visible;
  }
}
