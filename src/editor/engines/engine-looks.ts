import * as vscode from 'vscode';
import type { Engine } from '../../core/engines/engine';
import { isUp } from '../../core/engines/status';
import { STATUS_LOOKS, type EngineAction } from '../../protocol/dashboard-page';
import type { ClusterStatus } from '../../protocol/events';
import { countOf } from '../../protocol/wording';
import type { Actions } from '../shared/notify';
import type { Choice } from '../shared/prompts';

const COLORS: Partial<Record<ClusterStatus, string>> = {
  running: 'testing.iconPassed',
  suspended: 'disabledForeground',
  isolated: 'editorWarning.foreground',
};

export function iconName(status: ClusterStatus): string {
  const { icon } = STATUS_LOOKS[status];
  return icon === 'loading' ? `${icon}~spin` : icon;
}

export function statusIcon(status: ClusterStatus): vscode.ThemeIcon {
  const color = COLORS[status];
  return new vscode.ThemeIcon(iconName(status), color === undefined ? undefined : new vscode.ThemeColor(color));
}

/** "2–5 clusters of 4 CUs · pay-as-you-go". */
export function describeShape({ isPublic, settings }: Engine): string {
  if (isPublic) return 'the whole machine · metered by bytes scanned';
  const { clusters, elasticClusters, size, billing } = settings;
  const count =
    elasticClusters > 0 ? `${clusters}–${clusters + elasticClusters} clusters` : countOf(clusters, 'cluster');
  return `${count} of ${countOf(size, 'CU')} · ${billing}`;
}

export function engineChoice(engine: Engine): Choice<Engine> {
  return {
    label: engine.name,
    description: `${STATUS_LOOKS[engine.status].label} · ${describeShape(engine)}`,
    iconPath: statusIcon(engine.status),
    value: engine,
  };
}

export function isIsolated({ status }: Engine): boolean {
  return status === 'isolating' || status === 'isolated';
}

export function actionsOf(engine: Engine): EngineAction[] {
  const actions: EngineAction[] = engine.isPublic ? [] : ['editEngine'];
  if (isIsolated(engine)) return ['topUp', ...actions];
  if (!isUp(engine.status)) return ['startEngine', ...actions];
  return engine.settings.billing === 'monthly' ? actions : ['suspendEngine', ...actions];
}

export const TOP_UP: Actions = { 'Top Up…': () => vscode.commands.executeCommand('lakedeck.topUp') };

/** What would make the engine take tasks; nothing if it does. */
export function refusalRemedy(engine: Engine): Actions | undefined {
  if (isIsolated(engine)) return TOP_UP;
  if (isUp(engine.status) || engine.settings.autoResume) return undefined;
  return { Start: () => vscode.commands.executeCommand('lakedeck.startEngine', { engine: engine.name }) };
}
