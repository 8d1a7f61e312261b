import { mkdir } from 'node:fs/promises';
import * as vscode from 'vscode';
import { parseAddress, type MysqlAddress } from '../../core/mysql/address';
import { messageOf } from '../../protocol/failure';

// Reading the file takes zod, which activation shouldn't pay for.
const loadConfig = (): Promise<typeof import('../../core/workspace/config')> => import('../../core/workspace/config');

export interface Connection {
  name: string;
  address: MysqlAddress;
}

/** An entry of the file whose URL can't be used. */
export interface BrokenConnection {
  name: string;
  problem: string;
}

/** The connections in lakedeck.json. The file is the only copy, so an edit by hand takes effect at once. */
export class ConnectionStore implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private watcher?: vscode.FileSystemWatcher;

  constructor(readonly root: string) {}

  async entries(): Promise<(Connection | BrokenConnection)[]> {
    const { CONFIG_FILE, readConfig } = await loadConfig();
    this.watcher ??= this.watch(CONFIG_FILE);
    const { connections } = await readConfig(this.root);
    return Object.entries(connections).map(([name, { url }]) => {
      try {
        const address = parseAddress(url, this.root);
        if (address.password === undefined) return { name, address };
        return { name, problem: `Its URL holds a password. Take it out of ${CONFIG_FILE}, and you will be asked.` };
      } catch (error) {
        return { name, problem: messageOf(error) };
      }
    });
  }

  async usable(): Promise<Connection[]> {
    return (await this.entries()).filter((entry) => 'address' in entry);
  }

  /** `undefined` removes the connection. */
  async save(name: string, url: string | undefined): Promise<void> {
    const { saveConnection } = await loadConfig();
    await mkdir(this.root, { recursive: true });
    await saveConnection(this.root, name, url);
    this.changed.fire();
  }

  dispose(): void {
    this.watcher?.dispose();
    this.changed.dispose();
  }

  private watch(fileName: string): vscode.FileSystemWatcher {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(this.root, fileName));
    for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) on(() => this.changed.fire());
    return watcher;
  }
}
