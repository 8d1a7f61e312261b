import * as vscode from 'vscode';
import type { Workbench } from '../../core/workbench';
import type { LogEvent } from '../../protocol/events';
import { registerCommands } from '../shared/commands';

/** The Lakedeck output channel: what this window's clusters and runs have done. */
export function registerLog(context: vscode.ExtensionContext, workbench: Workbench): void {
  const log = vscode.window.createOutputChannel('Lakedeck', { log: true });
  context.subscriptions.push(log, new vscode.Disposable(workbench.onEvent((event) => write(log, event))));
  registerCommands(context, { showLog: () => log.show(true) });
}

function write(log: vscode.LogOutputChannel, event: LogEvent): void {
  switch (event.type) {
    case 'cluster':
      log.info(`Cluster ${event.cluster} is ${event.status}${event.reason ? `: ${event.reason}` : ''}`);
      break;
    case 'run-start':
      log.info(`[${event.run}] ${event.title}`);
      break;
    case 'note':
      log.info(`[${event.run}] ${event.message}`);
      break;
    case 'retry':
      log.warn(`[${event.run}] Retry ${event.retry} of ${event.of}: ${event.error}`);
      break;
    case 'run-end':
      log[event.status === 'failed' ? 'error' : 'info'](`[${event.run}] ${event.message}`);
      break;
    default:
  }
}
