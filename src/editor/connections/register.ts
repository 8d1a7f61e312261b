import * as vscode from 'vscode';
import type { Workbench } from '../../core/workbench';
import { Failure } from '../../protocol/failure';
import { registerCommands } from '../shared/commands';
import { notify } from '../shared/notify';
import { askChoice } from '../shared/prompts';
import { connectionChoice } from './ask-connection';
import { ConnectionStore, type BrokenConnection, type Connection } from './connection-store';
import { Connections } from './connections';
import { ConnectionsTree } from './connections-tree';
import { Passwords } from './passwords';

export function registerConnections(context: vscode.ExtensionContext, workbench: Workbench): Connections {
  const store = new ConnectionStore(workbench.root);
  const connections = new Connections(store, new Passwords(context.secrets));
  const tree = new ConnectionsTree(store);
  context.subscriptions.push(store, vscode.window.registerTreeDataProvider('lakedeck.connections', tree));

  // The tree passes its item; from the palette there is none.
  const choose = async (title: string): Promise<Connection> => {
    const choices = (await store.usable()).map(connectionChoice);
    if (choices.length === 0) throw new Failure('There are no connections yet.');
    return askChoice({ title }, { placeholder: 'Which connection?', choices });
  };
  registerCommands(context, {
    addConnection: async () => notify('info', `Added the connection ${(await connections.add()).name}.`),
    testConnection: async (item?: Connection) => connections.test(item ?? (await choose('Test Connection'))),
    editPassword: async (item?: Connection) => connections.editPassword(item ?? (await choose('Edit Password'))),
    removeConnection: async (item?: Connection | BrokenConnection) =>
      connections.remove(item ?? (await choose('Remove Connection'))),
  });
  return connections;
}
