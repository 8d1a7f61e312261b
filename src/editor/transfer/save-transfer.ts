import { mkdir, writeFile } from 'node:fs/promises';
import * as path from 'node:path';
import * as vscode from 'vscode';
import type { TransferSpec } from '../../core/transfer/spec';
import { cancellation } from '../../protocol/failure';
import { asTargetPath, nameFor } from './ask-target';

const SUFFIX = '.transfer.json';

/** Writes a transfer whose paths start at `root` to a file of the user's choice, and opens it in the visual editor. */
export async function saveTransfer(spec: TransferSpec, root: string): Promise<void> {
  await mkdir(root, { recursive: true });
  const chosen = await vscode.window.showSaveDialog({
    title: 'Save as Transfer File',
    defaultUri: vscode.Uri.file(path.join(root, nameFor(spec.table ?? spec.to) + SUFFIX)),
  });
  if (!chosen) throw cancellation();
  const file = chosen.fsPath.endsWith(SUFFIX) ? chosen.fsPath : chosen.fsPath.replace(/(\.json)?$/, SUFFIX);
  const moved = (location: string): string => rebase(location, root, path.dirname(file));
  const to = spec.table === undefined ? asTargetPath(moved(spec.to)) : spec.to;
  const text = `${JSON.stringify({ ...spec, from: moved(spec.from), to }, null, 2)}\n`;
  // The dialog has asked about replacing only the name that it returned.
  await writeFile(file, text, { flag: file === chosen.fsPath ? 'w' : 'wx' });
  await vscode.commands.executeCommand('lakedeck.openTransferEditor', vscode.Uri.file(file));
}

function rebase(location: string, from: string, to: string): string {
  if (path.isAbsolute(location) || location.startsWith('~')) return location;
  const relative = path.relative(to, path.resolve(from, location)).split(path.sep).join('/') || '.';
  return /[\\/]$/.test(location) ? `${relative}/` : relative;
}
