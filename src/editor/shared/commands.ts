import * as vscode from 'vscode';
import { reportingErrors } from './notify';

type Handler = (...args: never[]) => unknown;

/** Registers each handler as `lakedeck.NAME`. What a handler throws is shown to the user. */
export function registerCommands(context: vscode.ExtensionContext, handlers: Record<string, Handler>): void {
  for (const [name, handler] of Object.entries(handlers)) {
    const run = (...args: never[]): Promise<unknown> => reportingErrors(() => handler(...args));
    context.subscriptions.push(vscode.commands.registerCommand(`lakedeck.${name}`, run));
  }
}
