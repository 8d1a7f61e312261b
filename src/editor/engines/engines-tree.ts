import * as vscode from 'vscode';
import type { Cluster } from '../../core/engines/cluster';
import type { Engine } from '../../core/engines/engine';
import type { Workbench } from '../../core/workbench';
import type { ClusterStatus } from '../../protocol/events';
import { countOf, formatCount } from '../../protocol/wording';
import { treeItem } from '../shared/tree-item';

type EngineNode = { engine: Engine; cluster?: Cluster };

const STATUS_LOOKS: Record<ClusterStatus, { label: string; icon: string; color?: string }> = {
  starting: { label: 'Starting', icon: 'loading~spin' },
  running: { label: 'Running', icon: 'circle-filled', color: 'testing.iconPassed' },
  suspending: { label: 'Suspending', icon: 'loading~spin' },
  suspended: { label: 'Suspended', icon: 'circle-outline', color: 'disabledForeground' },
  'changing configuration': { label: 'Changing configuration', icon: 'loading~spin' },
  isolating: { label: 'Isolating', icon: 'loading~spin' },
  isolated: { label: 'Isolated', icon: 'lock' },
  recovering: { label: 'Recovering', icon: 'loading~spin' },
};

/** A run may report thousands of tasks a second; the tree follows at this pace. */
const REFRESH_MS = 100;

export class EnginesTree implements vscode.TreeDataProvider<EngineNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly unsubscribe: () => void;
  private refresh?: NodeJS.Timeout;

  constructor(private readonly workbench: Workbench) {
    this.unsubscribe = workbench.onEvent(({ type }) => {
      if (type !== 'progress') this.refreshSoon();
    });
  }

  getChildren(parent?: EngineNode): EngineNode[] {
    if (!parent) return this.workbench.engines.map((engine) => ({ engine }));
    return parent.cluster ? [] : parent.engine.clusters.map((cluster) => ({ engine: parent.engine, cluster }));
  }

  getTreeItem({ engine, cluster }: EngineNode): vscode.TreeItem {
    return cluster ? clusterItem(engine, cluster) : engineItem(engine);
  }

  dispose(): void {
    this.unsubscribe();
    clearTimeout(this.refresh);
    this.changed.dispose();
  }

  private refreshSoon(): void {
    this.refresh ??= setTimeout(() => {
      this.refresh = undefined;
      this.changed.fire();
    }, REFRESH_MS);
  }
}

function engineItem(engine: Engine): vscode.TreeItem {
  const facts = ['DuckDB'];
  if (engine.clusters.length === 0) facts.push('starts on first use');
  if (engine.queuedTasks > 0) facts.push(`${formatCount(engine.queuedTasks)} queued`);
  return treeItem(engine.name, {
    id: engine.name,
    description: facts.join(' · '),
    iconPath: new vscode.ThemeIcon('server-process'),
    contextValue: 'engine',
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
  });
}

function clusterItem(engine: Engine, cluster: Cluster): vscode.TreeItem {
  const { label, icon, color } = STATUS_LOOKS[cluster.status];
  const facts = [label];
  if (cluster.activeTasks > 0) facts.push(countOf(cluster.activeTasks, 'task'));
  if (cluster.status !== 'suspended' && cluster.pid !== undefined) facts.push(`pid ${cluster.pid}`);
  return treeItem(cluster.name, {
    id: `${engine.name}/${cluster.name}`,
    description: facts.join(' · '),
    tooltip: cluster.status === 'suspended' ? 'Suspended. The next run starts it.' : undefined,
    iconPath: new vscode.ThemeIcon(icon, color === undefined ? undefined : new vscode.ThemeColor(color)),
    contextValue: 'cluster',
  });
}
