import * as path from 'node:path';
import type * as vscode from 'vscode';
import type { TransferOrder } from '../../core/transfer/run-transfer';
import type { Workbench } from '../../core/workbench';

/** Where a transfer file's relative paths start. */
export function folderOf({ uri }: vscode.TextDocument, { root }: Workbench): string {
  return path.isAbsolute(uri.fsPath) ? path.dirname(uri.fsPath) : root;
}

/** The transfer as the editor shows it, saved or not. */
export async function orderOf(document: vscode.TextDocument, workbench: Workbench): Promise<TransferOrder> {
  const { parseTransferFile } = await import('../../core/transfer/spec');
  const spec = parseTransferFile(document.getText(), path.posix.basename(document.uri.path));
  return { spec, folder: folderOf(document, workbench) };
}
