import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { RunEnd } from '../../src/core/runs/run';

export function inWorkspace(name: string): string {
  const [folder] = vscode.workspace.workspaceFolders ?? [];
  assert.ok(folder, 'The host suite needs an open folder.');
  return path.join(folder.uri.fsPath, name);
}

export function writeInWorkspace(name: string, text: string): vscode.Uri {
  const file = inWorkspace(name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  return vscode.Uri.file(file);
}

/** Opens a new file. `‸` in its text marks the cursor, and two of them a selection. */
export async function openFile(name: string, marked: string): Promise<vscode.TextEditor> {
  const [before = '', between = '', after] = marked.split('‸');
  const editor = await vscode.window.showTextDocument(writeInWorkspace(name, marked.replaceAll('‸', '')));
  const end = before.length + (after === undefined ? 0 : between.length);
  editor.selection = new vscode.Selection(editor.document.positionAt(before.length), editor.document.positionAt(end));
  return editor;
}

export async function lakedeck(command: string, ...args: unknown[]): Promise<RunEnd | undefined> {
  await vscode.extensions.getExtension('lakedeck.lakedeck')?.activate();
  return vscode.commands.executeCommand<RunEnd | undefined>(`lakedeck.${command}`, ...args);
}
