import * as vscode from 'vscode';
import { RUN_LOOKS, type RunAction } from '../../protocol/monitor-page';
import type { RunState } from '../../protocol/run-state';
import { describeProgress, formatDuration } from '../../protocol/wording';
import { clip } from '../shared/plain-text';
import { treeItem } from '../shared/tree-item';
import { messageOfRun } from '../transfer/remedies';

const TOOLTIP_LENGTH = 600;

const COLORS: Partial<Record<RunState['status'], string>> = {
  completed: 'testing.iconPassed',
  failed: 'errorForeground',
  cancelled: 'disabledForeground',
  interrupted: 'editorWarning.foreground',
};

/** It takes no argument: the editor forgets a command's arguments at each refresh, which would lose a click. */
const OPEN = { command: 'lakedeck.openSelectedRun', title: 'Open Monitor' };

export function runItem(id: string, run: RunState, actions: RunAction[]): vscode.TreeItem {
  const { label, icon } = RUN_LOOKS[run.status];
  const color = COLORS[run.status];
  const description = describeRun(run);
  const heading = `${run.start.title}\n${label}, started ${new Date(run.startedAt).toLocaleString()}`;
  return treeItem(run.start.title, {
    id,
    description,
    tooltip: clip(`${heading}\n${messageOfRun(run)}`.trim(), TOOLTIP_LENGTH),
    accessibilityInformation: { label: `${run.start.title}, ${label}, ${description}` },
    iconPath: new vscode.ThemeIcon(
      run.status === 'running' ? `${icon}~spin` : icon,
      color === undefined ? undefined : new vscode.ThemeColor(color),
    ),
    contextValue: ['run', ...actions].join(' '),
    command: OPEN,
  });
}

export function unreadableRunItem(id: string, problem: string): vscode.TreeItem {
  const iconPath = new vscode.ThemeIcon('question');
  return treeItem(id, { id, description: problem, tooltip: problem, iconPath, contextValue: 'unreadableRun' });
}

export function describeRun(run: RunState): string {
  if (run.status === 'running') return describeProgress(run, Date.now());
  const started = new Date(run.startedAt);
  const isToday = started.toDateString() === new Date().toDateString();
  const when = started.toLocaleString(undefined, { dateStyle: isToday ? undefined : 'medium', timeStyle: 'short' });
  const took = formatDuration((run.endedAt ?? run.startedAt) - run.startedAt);
  return `${run.status === 'completed' ? took : RUN_LOOKS[run.status].label} · ${when}`;
}
