import * as vscode from 'vscode';
import type { CellAddress } from '../../protocol/results-page';
import { countOf } from '../../protocol/wording';
import type { ResultTabs } from './result-tabs';

/** Copies the whole value, of which the grid may hold only the start. */
export async function copyCell(tabs: ResultTabs, { tab, row, column }: CellAddress): Promise<void> {
  const rows = await tabs.page(tab, { offset: row, limit: 1, columns: [column], clip: false });
  const value = rows[0]?.[0];
  const text = typeof value === 'string' ? value : '';
  await vscode.env.clipboard.writeText(text);
  const copied = value === null ? 'NULL as empty text' : countOf(text.length, 'character');
  vscode.window.setStatusBarMessage(`Copied ${copied}`, 3000);
}
