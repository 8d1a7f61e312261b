import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { withoutLinks } from './plain-text';

/** The editor hides notifications that come too fast, so one that only flashed up could cost the final message. */
const QUIET_MS = 500;

/** Waits for `work`. If it takes a while, `show` takes over the waiting, in a notification with a Cancel button. */
export async function withProgressIfSlow<Value>(
  title: string,
  work: Promise<Value>,
  show: (
    progress: vscode.Progress<{ message?: string; increment?: number }>,
    cancel: vscode.CancellationToken,
  ) => Promise<Value>,
): Promise<Value> {
  if (await Promise.race([work.then(() => true), setTimeout(QUIET_MS, false)])) return work;
  const options = { location: vscode.ProgressLocation.Notification, title: withoutLinks(title), cancellable: true };
  return vscode.window.withProgress(options, show);
}
