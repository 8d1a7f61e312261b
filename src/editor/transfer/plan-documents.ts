import * as vscode from 'vscode';

const SCHEME = 'lakedeck-plan';

/** Shows what dry runs found, as read-only documents. One with the same title is brought up to date. */
export class PlanDocuments implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly texts = new Map<string, string>();

  register(): vscode.Disposable {
    return vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);
  }

  provideTextDocumentContent({ path }: vscode.Uri): string {
    return this.texts.get(path) ?? 'This plan is no longer kept. Start the dry run again.';
  }

  async show(title: string, text: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title.replace(/[\\/]/g, ' ')}` });
    this.texts.set(uri.path, `${text}\n`);
    this.changed.fire(uri);
    // A table's name could otherwise pass for a file extension.
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.languages.setTextDocumentLanguage(document, 'lakedeck-plan');
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }
}
