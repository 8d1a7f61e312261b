import * as path from 'node:path';
import * as vscode from 'vscode';

/** The folder that holds lakedeck.json and .lakedeck/: the window's first, or with none open, one of our own. */
export function workspaceRoot(context: vscode.ExtensionContext): string {
  const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file');
  return folder?.uri.fsPath ?? path.join(context.globalStorageUri.fsPath, 'workspace');
}

/** A path as a workspace file should hold it: relative, with forward slashes, where it lies inside the root. */
export function portablePath(root: string, file: string): string {
  const parts = path.relative(root, file).split(path.sep);
  const outside = parts[0] === '..' || path.isAbsolute(parts.join(path.sep));
  return outside ? file : parts.join('/') || '.';
}
