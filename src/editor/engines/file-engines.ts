import * as vscode from 'vscode';
import { PUBLIC_ENGINE } from '../../core/engines/public-engine';

const KEY = 'lakedeck.fileEngines';

/** Remembers the engine of each SQL and transfer file, through restarts and renames. */
export class FileEngines implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** By the file's URI. A file of the public engine has no entry. */
  private readonly engines: Map<string, string>;
  private readonly disposables = vscode.Disposable.from(
    this.changed,
    vscode.workspace.onDidRenameFiles(({ files }) => files.forEach(({ oldUri, newUri }) => this.move(oldUri, newUri))),
    vscode.workspace.onDidDeleteFiles(({ files }) => files.forEach((file) => this.move(file))),
    vscode.workspace.onDidSaveTextDocument((document) => this.inherit(document)),
    // The next untitled file takes the same name.
    vscode.workspace.onDidCloseTextDocument(
      ({ uri, isUntitled, isClosed }) => isUntitled && isClosed && this.move(uri),
    ),
  );

  constructor(private readonly memory: vscode.Memento) {
    this.engines = new Map(memory.get<[string, string][]>(KEY, []));
  }

  of(file: vscode.Uri): string {
    return this.engines.get(file.toString()) ?? PUBLIC_ENGINE;
  }

  set(file: vscode.Uri, engine: string): void {
    if (engine === this.of(file)) return;
    if (engine === PUBLIC_ENGINE) this.engines.delete(file.toString());
    else this.engines.set(file.toString(), engine);
    this.save();
  }

  dispose(): void {
    this.disposables.dispose();
  }

  /** Moves the entries of a file, or of all in a folder. With nowhere to go they are forgotten. */
  private move(from: vscode.Uri, to?: vscode.Uri): void {
    const prefix = from.toString();
    const moved = [...this.engines].filter(([file]) => file === prefix || file.startsWith(`${prefix}/`));
    for (const [file, engine] of moved) {
      this.engines.delete(file);
      if (to) this.engines.set(to.toString() + file.slice(prefix.length), engine);
    }
    if (moved.length > 0) this.save();
  }

  /** No event links an untitled file to the name that it is saved under, but for a moment both have the same text. */
  private inherit(saved: vscode.TextDocument): void {
    const origin = vscode.workspace.textDocuments.find(
      (open) => open.isUntitled && this.engines.has(open.uri.toString()) && open.getText() === saved.getText(),
    );
    if (origin && !this.engines.has(saved.uri.toString())) this.set(saved.uri, this.of(origin.uri));
  }

  private save(): void {
    void this.memory.update(KEY, [...this.engines]);
    this.changed.fire();
  }
}
