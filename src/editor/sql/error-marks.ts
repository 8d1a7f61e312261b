import * as vscode from 'vscode';
import type { ScriptRun } from './script-run';

/** Marks a failed statement's error in its file, until the file is edited, run again or closed. */
export class ErrorMarks implements vscode.Disposable {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('lakedeck');
  private readonly disposables = vscode.Disposable.from(
    this.diagnostics,
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) this.clear(document);
    }),
    vscode.workspace.onDidCloseTextDocument((document) => this.clear(document)),
  );

  follow(script: ScriptRun): void {
    const { document } = script;
    this.clear(document);
    script.onDidChangeStatement((index) => {
      const { status, error } = script.stateOf(index);
      if (status !== 'failed' || !error || document.isClosed) return;
      const range = script.rangeOf(index);
      if (!range) return;
      const diagnostic = new vscode.Diagnostic(range, error.message, vscode.DiagnosticSeverity.Error);
      diagnostic.source = 'Lakedeck';
      this.diagnostics.set(document.uri, [diagnostic]);
    });
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private clear({ uri }: vscode.TextDocument): void {
    if (this.diagnostics.has(uri)) this.diagnostics.delete(uri);
  }
}
