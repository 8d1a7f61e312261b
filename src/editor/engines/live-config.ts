import { mkdir } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { Turns } from '../../core/turns';
import type { Workbench } from '../../core/workbench';
import type { Config } from '../../core/workspace/config';
import { cancellation, Failure, messageOf } from '../../protocol/failure';
import { confirm, reportingErrors } from '../shared/notify';
import { requireTrust } from '../shared/trust';

type ConfigFile = typeof import('./config-file');
export type ConfigChange = [path: string[], value: unknown];

/** Keeps the engines in line with lakedeck.json. While the file is broken, its last good content stays in force. */
export class LiveConfig implements vscode.Disposable {
  /** Why the saved file can't be used. */
  problem?: string;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('lakedeck.json');
  private readonly disposables: { dispose(): unknown }[] = [this.changed, this.diagnostics];
  private readonly turns = new Turns();
  private opened?: Promise<{ file: ConfigFile; uri: vscode.Uri }>;
  private good?: Config;
  /** Stands in for a file that has been broken from the start. */
  private defaults?: Config;

  constructor(private readonly workbench: Workbench) {
    this.disposables.push(vscode.workspace.onDidGrantWorkspaceTrust(() => this.reloadSoon()));
    this.reloadSoon();
  }

  /** Whether the engines are those of the file yet. */
  get isLoaded(): boolean {
    return this.good !== undefined;
  }

  /** Settles once every change that has been noticed is in force. */
  settled(): Promise<void> {
    return this.turns.take(() => Promise.resolve());
  }

  async current(): Promise<Config> {
    requireTrust();
    await this.settled();
    return this.good ?? (this.defaults ??= (await this.open()).file.parseConfig(''));
  }

  /** The configuration that an edit starts from. The user's own unsaved changes go first, or one would undo the other. */
  async forEditing(): Promise<Config> {
    requireTrust();
    const { uri } = await this.open();
    const unsaved = vscode.workspace.textDocuments.find((open) => open.isDirty && open.uri.fsPath === uri.fsPath);
    if (unsaved) {
      const isAllowed = await confirm('Save lakedeck.json first?', 'It has unsaved changes.', 'Save and Continue');
      if (!isAllowed || !(await unsaved.save())) throw cancellation();
    }
    await this.turns.take(() => this.load());
    if (this.problem !== undefined) throw new Failure(`${this.problem}\nMend the file first.`);
    return this.current();
  }

  /** The changes are in force when this settles. */
  async edit(changes: ConfigChange[]): Promise<void> {
    await this.forEditing();
    const { file } = await this.open();
    await this.turns.take(async () => {
      await mkdir(this.workbench.root, { recursive: true });
      await file.editConfig(this.workbench.root, changes);
      await this.load();
    });
  }

  /** Opens the file at its first problem. */
  async show(): Promise<void> {
    const { uri } = await this.open();
    await vscode.window.showTextDocument(uri, { selection: this.diagnostics.get(uri)?.[0]?.range });
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private reloadSoon(): void {
    if (vscode.workspace.isTrusted) void reportingErrors(() => this.turns.take(() => this.load()));
  }

  private open(): Promise<{ file: ConfigFile; uri: vscode.Uri }> {
    return (this.opened ??= (async () => {
      // Reading the file takes zod, which activation shouldn't pay for.
      await setTimeout();
      const file = await import('./config-file');
      const { root } = this.workbench;
      const uri = vscode.Uri.joinPath(vscode.Uri.file(root), file.CONFIG_FILE);
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(root, file.CONFIG_FILE));
      for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) on(() => this.reloadSoon());
      const reloadIfSaved = (document: vscode.TextDocument): void => {
        if (document.uri.fsPath === uri.fsPath && !document.isDirty) this.reloadSoon();
      };
      this.disposables.push(
        watcher,
        // The watcher comes later than a run that follows the save.
        vscode.workspace.onDidSaveTextDocument(reloadIfSaved),
        // Marks that were set before an open editor took in the new text have been pushed out of place.
        vscode.workspace.onDidChangeTextDocument(
          ({ document }) => this.problem !== undefined && reloadIfSaved(document),
        ),
      );
      return { file, uri };
    })());
  }

  private async load(): Promise<void> {
    const { file, uri } = await this.open();
    let text = '';
    let config: Config | undefined;
    try {
      text = await file.readConfigText(this.workbench.root);
      config = file.parseConfig(text);
      this.problem = undefined;
    } catch (error) {
      this.problem = messageOf(error);
    }
    this.diagnostics.set(uri, this.problem === undefined ? undefined : file.diagnose(text, this.problem));
    if (config && JSON.stringify(config) !== JSON.stringify(this.good)) {
      await this.workbench.manager.configure(config);
      this.good = config;
    }
    this.changed.fire();
  }
}
