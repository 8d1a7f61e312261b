import * as vscode from 'vscode';
import type { Workbench } from '../../core/workbench';
import { notify } from '../shared/notify';
import { isIsolated, TOP_UP } from './engine-looks';

/** Tells the user once each time that the budget runs out, however many engines it isolates. */
export function announceIsolation({ manager }: Workbench): vscode.Disposable {
  let wasIsolated = false;
  return new vscode.Disposable(
    manager.changes.on(() => {
      const isNow = manager.engines.some(isIsolated);
      if (isNow && !wasIsolated)
        notify(
          'warning',
          'The budget is spent, so the private engines are isolated. The public engine goes on.',
          TOP_UP,
        );
      wasIsolated = isNow;
    }),
  );
}
