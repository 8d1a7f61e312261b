import * as vscode from 'vscode';
import type { Workbench } from '../../core/workbench';
import { Poller } from '../shared/poller';
import { EngineRows, problemRow, type Row } from './engine-rows';
import type { LiveConfig } from './live-config';

/** A run may report thousands of tasks a second; the tree follows at this pace. */
const REFRESH_MS = 200;
const MEMORY_POLL_MS = 2000;

/** Engines, their clusters and their tasks. It does nothing while it is hidden. */
export class EnginesTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView('lakedeck.engines', { treeDataProvider: this });
  private readonly poller = new Poller(MEMORY_POLL_MS, () => this.measureMemory());
  private readonly rows: EngineRows;
  private readonly root: Row;
  private readonly disposables: vscode.Disposable;
  private refresh?: NodeJS.Timeout;

  constructor(
    private readonly workbench: Workbench,
    private readonly config: LiveConfig,
  ) {
    this.rows = new EngineRows(workbench);
    this.root = this.look();
    this.disposables = vscode.Disposable.from(
      this.poller,
      this.view,
      this.changed,
      new vscode.Disposable(workbench.manager.changes.on(() => this.refreshSoon())),
      config.onDidChange(() => this.refreshSoon()),
      this.view.onDidChangeVisibility(({ visible }) => visible && this.poller.now()),
    );
    if (this.view.visible) void this.poller.now();
  }

  get selectedRun(): string | undefined {
    return this.view.selection[0]?.run;
  }

  getChildren(parent = this.root): Row[] {
    return parent.children;
  }

  getTreeItem({ item }: Row): vscode.TreeItem {
    return item;
  }

  dispose(): void {
    clearTimeout(this.refresh);
    this.disposables.dispose();
  }

  private look(): Row {
    const { problem } = this.config;
    const engines = this.workbench.engines.map((engine) => this.rows.of(engine));
    return {
      item: new vscode.TreeItem('Engines'),
      children: problem === undefined ? engines : [problemRow(problem), ...engines],
    };
  }

  private async measureMemory(): Promise<boolean> {
    if (!this.view.visible) return false;
    this.refreshSoon();
    const clusters = this.workbench.engines.flatMap((engine) => engine.clusters);
    await Promise.all(clusters.map(async (cluster) => this.rows.memory.set(cluster, await cluster.memoryBytes())));
    this.refreshSoon();
    return true;
  }

  private refreshSoon(): void {
    if (!this.view.visible) return;
    this.refresh ??= setTimeout(() => {
      this.refresh = undefined;
      const changed = update(this.root, this.look());
      if (changed.length > 0) this.changed.fire(changed.includes(this.root) ? undefined : changed);
    }, REFRESH_MS);
  }
}

/** Brings `row` up to date in place, and returns the topmost rows that differ: a redrawn row loses its hover and clicks. */
function update(row: Row, next: Row): Row[] {
  const outline = ({ item, children }: Row): string => JSON.stringify([item, children.map((child) => child.item.id)]);
  const isSame = outline(row) === outline(next);
  const known = new Map(row.children.map((child) => [child.item.id, child]));
  const below: Row[] = [];
  row.item = next.item;
  row.children = next.children.map((child) => {
    const kept = known.get(child.item.id);
    if (kept) below.push(...update(kept, child));
    return kept ?? child;
  });
  return isSame ? below : [row];
}
