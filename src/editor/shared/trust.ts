import * as vscode from 'vscode';
import { cancellation } from '../../protocol/failure';
import { notify } from './notify';

/** Comes before anything that runs or connects. */
export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  notify('warning', 'Lakedeck runs nothing and connects to nothing until you trust this workspace.', {
    'Manage Workspace Trust': () => vscode.commands.executeCommand('workbench.trust.manage'),
  });
  throw cancellation();
}
