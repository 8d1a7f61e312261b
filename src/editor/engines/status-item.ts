import * as vscode from 'vscode';
import type { Workbench } from '../../core/workbench';
import { STATUS_LOOKS } from '../../protocol/dashboard-page';
import type { EngineChooser } from './engine-chooser';
import { iconName, isIsolated } from './engine-looks';
import type { LiveConfig } from './live-config';

/** The active SQL or transfer file. */
export function activeRunnableFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId === 'sql') return document.uri;
  const isFile = input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom;
  return isFile && input.uri.path.endsWith('.transfer.json') ? input.uri : undefined;
}

/** Shows the active file's engine and its status, and picks another on a click. */
export function showEngineInStatusBar(
  workbench: Workbench,
  config: LiveConfig,
  chooser: EngineChooser,
): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('lakedeck.engine', vscode.StatusBarAlignment.Right, 101);
  item.name = 'Lakedeck Engine';
  item.command = 'lakedeck.chooseEngine';
  let shown: string | undefined;

  const update = (): void => {
    const file = activeRunnableFile();
    const name = file && chooser.files.of(file);
    const engine = name === undefined ? undefined : chooser.find(name);
    const isGone = !engine && (config.isLoaded || config.problem !== undefined);
    const state = JSON.stringify([name, engine?.status, isGone]);
    // Every task reports a change, and few of them show here.
    if (state === shown) return;
    shown = state;
    if (name === undefined) {
      item.hide();
      return;
    }
    const status = engine ? STATUS_LOOKS[engine.status].label : isGone ? 'not in lakedeck.json' : 'not loaded yet';
    item.text = `$(${isGone ? 'warning' : iconName(engine?.status ?? 'suspended')}) Engine: ${name}`;
    item.tooltip = `This file runs on ${name} (${status}). Click to choose another engine.`;
    const isBlocked = engine ? isIsolated(engine) : isGone;
    item.backgroundColor = isBlocked ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  };
  update();
  return vscode.Disposable.from(
    item,
    new vscode.Disposable(workbench.manager.changes.on(update)),
    config.onDidChange(update),
    chooser.files.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.tabGroups.onDidChangeTabs(update),
    // A change of language opens the document anew.
    vscode.workspace.onDidOpenTextDocument(update),
  );
}
