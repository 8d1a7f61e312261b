import * as vscode from 'vscode';
import { detailsOf, messageOf } from '../../protocol/failure';
import { withoutLinks } from './plain-text';

/** A notification's buttons, by their labels. */
export type Actions = Record<string, () => unknown>;

const SHOW = {
  info: 'showInformationMessage',
  warning: 'showWarningMessage',
  error: 'showErrorMessage',
} as const;

/** Shows a message without waiting for it to be dismissed. */
export function notify(level: keyof typeof SHOW, message: string, actions: Actions = {}): void {
  void reportingErrors(async () => {
    const chosen = await vscode.window[SHOW[level]](withoutLinks(message), ...Object.keys(actions));
    if (chosen !== undefined) await actions[chosen]?.();
  });
}

/** Runs something that the user asked for, and shows why it failed. Their own cancel needs no message. */
export async function reportingErrors<Value>(action: () => Value | PromiseLike<Value>): Promise<Value | undefined> {
  try {
    return await action();
  } catch (error) {
    if (!detailsOf(error).cancelled) notify('error', messageOf(error));
    return undefined;
  }
}

/** Asks before something that can't be undone. */
export async function confirm(question: string, detail: string, action: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, action)) === action;
}
