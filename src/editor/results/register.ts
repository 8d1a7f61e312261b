import * as vscode from 'vscode';
import type { CellAddress } from '../../protocol/results-page';
import { registerCommands } from '../shared/commands';
import { copyCell } from './copy-cell';
import { ResultTabs } from './result-tabs';
import { RESULTS_VIEW, ResultsView } from './results-view';

export function registerResults(context: vscode.ExtensionContext): ResultsView {
  const tabs = new ResultTabs();
  const view = new ResultsView(context.extensionUri, tabs);
  // A page that stays loaded keeps its scroll positions, and paints the next result at once.
  const options = { webviewOptions: { retainContextWhenHidden: true } };
  context.subscriptions.push(vscode.window.registerWebviewViewProvider(RESULTS_VIEW, view, options));
  registerCommands(context, {
    copyCell: (cell: CellAddress) => copyCell(tabs, cell),
    clearResults: () => tabs.clearFinished(),
  });
  return view;
}
