import * as vscode from 'vscode';
import { setInJson } from '../../core/workspace/json-edits';
import { Failure } from '../../protocol/failure';
import type { Change } from './changes';

/** Makes the changes as one step of undo, and replaces only the text that differs, so cursors elsewhere stay put. */
export async function editDocument(document: vscode.TextDocument, changes: Change[]): Promise<void> {
  const before = document.getText();
  const [indent = '  '] = /^(\t| +)(?=")/m.exec(before) ?? [];
  const indentation = { insertSpaces: indent !== '\t', tabSize: indent.length };
  const after = changes.reduce((text, [path, value]) => setInJson(text, path, value, indentation), before);
  if (after === before) return;

  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  // An edit must not end inside a line break or a surrogate pair.
  start = before.lastIndexOf('\n', start - 1) + 1;
  let kept = 0;
  while (start + kept < shorter && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  const lineEnd = before.indexOf('\n', before.length - kept);
  kept = lineEnd < 0 ? 0 : before.length - lineEnd - 1;

  const edit = new vscode.WorkspaceEdit();
  const range = new vscode.Range(document.positionAt(start), document.positionAt(before.length - kept));
  edit.replace(document.uri, range, after.slice(start, after.length - kept));
  if (!(await vscode.workspace.applyEdit(edit))) throw new Failure('The file could not be edited.');
}
