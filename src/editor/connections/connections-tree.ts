import * as vscode from 'vscode';
import { formatAddress, isLoopback } from '../../core/mysql/address';
import { messageOf } from '../../protocol/failure';
import { treeItem } from '../shared/tree-item';
import type { BrokenConnection, Connection, ConnectionStore } from './connection-store';

/** The last kind stands for a lakedeck.json that can't be read. */
type ConnectionNode = Connection | BrokenConnection | { problem: string };

export class ConnectionsTree implements vscode.TreeDataProvider<ConnectionNode> {
  readonly onDidChangeTreeData: vscode.Event<void>;

  constructor(private readonly store: ConnectionStore) {
    this.onDidChangeTreeData = store.onDidChange;
  }

  async getChildren(parent?: ConnectionNode): Promise<ConnectionNode[]> {
    return parent ? [] : this.store.entries().catch((error: unknown) => [{ problem: messageOf(error) }]);
  }

  getTreeItem(node: ConnectionNode): vscode.TreeItem {
    return 'address' in node ? connectionItem(node) : problemItem(node);
  }
}

function connectionItem({ name, address }: Connection): vscode.TreeItem {
  const isExposed = address.tls.mode === 'off' && !isLoopback(address.host);
  return treeItem(name, {
    id: `connection/${name}`,
    description: `${address.user}@${address.host}/${address.database}${isExposed ? ' · no TLS' : ''}`,
    tooltip: `${formatAddress(address)}\n${address.tls.mode === 'off' ? 'No TLS' : 'TLS with a verified certificate'}`,
    iconPath: new vscode.ThemeIcon('database'),
    contextValue: 'connection',
  });
}

function problemItem({ name, problem }: { name?: string; problem: string }): vscode.TreeItem {
  return treeItem(name ?? problem, {
    id: name === undefined ? 'problem' : `connection/${name}`,
    description: name === undefined ? undefined : problem,
    tooltip: problem,
    iconPath: new vscode.ThemeIcon('error', new vscode.ThemeColor('errorForeground')),
    contextValue: name === undefined ? undefined : 'brokenConnection',
    command: { command: 'lakedeck.openConfig', title: 'Open lakedeck.json' },
  });
}
