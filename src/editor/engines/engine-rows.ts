import * as vscode from 'vscode';
import type { Cluster, Ticket } from '../../core/engines/cluster';
import type { Engine } from '../../core/engines/engine';
import type { Workbench } from '../../core/workbench';
import { STATUS_LOOKS } from '../../protocol/dashboard-page';
import { formatBytes, formatCount } from '../../protocol/wording';
import { treeItem } from '../shared/tree-item';
import { actionsOf, describeShape, statusIcon } from './engine-looks';
import { filesWithState } from './impact';

const LISTED_QUEUE = 20;
/** Even for a row without children, since one that gets them later would stay folded. */
const { Expanded } = vscode.TreeItemCollapsibleState;

/** It takes no argument: the editor forgets a command's arguments at each refresh, which would lose a click. */
const OPEN_RUN = { command: 'lakedeck.openSelectedTask', title: 'Open Monitor' };

export interface Row {
  item: vscode.TreeItem;
  children: Row[];
  /** What the row's commands act on. */
  engine?: string;
  run?: string;
}

/** Says what the Engines tree shows at this moment. */
export class EngineRows {
  readonly memory = new WeakMap<Cluster, number | undefined>();
  private readonly taskIds = new WeakMap<Ticket, number>();
  private lastTaskId = 0;

  constructor(private readonly workbench: Workbench) {}

  of(engine: Engine): Row {
    const { name, status, reason, isPublic, queuedTasks } = engine;
    const { label } = STATUS_LOOKS[status];
    const detail = reason ?? (isPublic && status === 'suspended' ? 'starts on first use' : describeShape(engine));
    const id = `engine/${name}`;
    const item = treeItem(name, {
      id,
      description: `${label} · ${detail.split('\n', 1).join()}`,
      tooltip: `${name}: ${label}. ${reason ?? ''}\nDuckDB · ${describeShape(engine)}`,
      iconPath: statusIcon(status),
      contextValue: ['engine', ...actionsOf(engine)].join(' '),
      collapsibleState: Expanded,
    });
    const clusters = engine.clusters.map((cluster) => this.cluster(id, engine, cluster));
    return { item, engine: name, children: queuedTasks > 0 ? [...clusters, this.queue(id, engine)] : clusters };
  }

  private cluster(parentId: string, { settings, isPublic }: Engine, cluster: Cluster): Row {
    const { name, status, activeTasks, elastic, pid } = cluster;
    const bytes = this.memory.get(cluster);
    const load = `${activeTasks}/${settings.maxConcurrency}`;
    const facts = [
      STATUS_LOOKS[status].label,
      load,
      bytes !== undefined && formatBytes(bytes),
      !isPublic && (elastic ? 'elastic' : 'resident'),
      describeHold(cluster),
      pid !== undefined && `pid ${pid}`,
    ].filter((fact) => typeof fact === 'string');
    const id = `${parentId}/${name}`;
    const item = treeItem(name, {
      id,
      description: facts.join(' · '),
      tooltip: [name, ...facts.map((fact) => (fact === load ? `${load} slots in use` : fact))].join('\n'),
      iconPath: status === 'running' ? new vscode.ThemeIcon('server-process') : statusIcon(status),
      collapsibleState: Expanded,
    });
    return { item, children: [...cluster.tasks].map((ticket) => this.task(id, ticket, 'loading~spin')) };
  }

  private queue(parentId: string, { queue }: Engine): Row {
    const id = `${parentId}/queue`;
    const children: Row[] = [];
    for (const ticket of queue) if (children.push(this.task(id, ticket, 'watch')) === LISTED_QUEUE) break;
    const unlisted = queue.size - children.length;
    if (unlisted > 0) {
      const iconPath = new vscode.ThemeIcon('ellipsis');
      children.push({ item: treeItem(`${formatCount(unlisted)} more`, { id: `${id}/more`, iconPath }), children: [] });
    }
    const item = treeItem('Queue', {
      id,
      description: `${formatCount(queue.size)} queued`,
      iconPath: new vscode.ThemeIcon('list-ordered'),
      collapsibleState: Expanded,
    });
    return { item, children };
  }

  private task(parentId: string, ticket: Ticket, icon: string): Row {
    if (!this.taskIds.has(ticket)) this.taskIds.set(ticket, ++this.lastTaskId);
    const run = this.workbench.activeRuns.get(ticket.run);
    const item = treeItem(ticket.label, {
      id: `${parentId}/${this.taskIds.get(ticket) ?? 0}`,
      iconPath: new vscode.ThemeIcon(icon),
      command: run?.isRecorded ? OPEN_RUN : undefined,
    });
    return { item, run: run?.id, children: [] };
  }
}

export function problemRow(problem: string): Row {
  const item = treeItem('lakedeck.json has an error', {
    id: 'problem',
    description: 'its changes are not in force',
    tooltip: problem,
    iconPath: new vscode.ThemeIcon('error', new vscode.ThemeColor('errorForeground')),
    command: { command: 'lakedeck.openConfig', title: 'Open lakedeck.json' },
  });
  return { item, children: [] };
}

/** What keeps it from scale-in and idle suspension. */
function describeHold(cluster: Cluster): string | undefined {
  if (cluster.keepsSession) return `held by ${filesWithState([cluster]).join(', ')}`;
  return cluster.heldUntil > Date.now() ? 'held by rows on screen' : undefined;
}
