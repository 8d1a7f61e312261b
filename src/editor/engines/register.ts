import * as vscode from 'vscode';
import type { Workbench } from '../../core/workbench';
import { EnginesTree } from './engines-tree';

export function registerEngines(context: vscode.ExtensionContext, workbench: Workbench): void {
  const tree = new EnginesTree(workbench);
  context.subscriptions.push(tree, vscode.window.registerTreeDataProvider('lakedeck.engines', tree));
}
