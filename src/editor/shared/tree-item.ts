import * as vscode from 'vscode';

export function treeItem(label: string, properties: Omit<vscode.TreeItem, 'label'>): vscode.TreeItem {
  return Object.assign(new vscode.TreeItem(label), properties);
}
