import type * as vscode from 'vscode';
import { Workbench } from './core/workbench';
import { registerConnections } from './editor/connections/register';
import { registerDashboard } from './editor/dashboard/register';
import { registerEngines } from './editor/engines/register';
import { registerLog } from './editor/log/register';
import { registerResults } from './editor/results/register';
import { registerRuns } from './editor/runs/register';
import { registerSchemas } from './editor/schemas/register';
import { workspaceRoot } from './editor/shared/workspace';
import { registerSql } from './editor/sql/register';
import { registerTransferFiles } from './editor/transfer-file/register';
import { registerTransfer } from './editor/transfer/register';

let workbench: Workbench | undefined;

export function activate(context: vscode.ExtensionContext): void {
  workbench = new Workbench({ root: workspaceRoot(context), workerPath: context.asAbsolutePath('dist/worker.js') });
  registerLog(context, workbench);
  registerSchemas(context);
  const { config, chooser } = registerEngines(context, workbench);
  registerDashboard(context, workbench, config);
  registerSql(context, workbench, chooser, registerResults(context));
  const connections = registerConnections(context, workbench);
  const startTransfer = registerTransfer(context, workbench, chooser, connections);
  registerTransferFiles(context, workbench, chooser, connections, startTransfer);
  registerRuns(context, workbench, chooser, startTransfer);
}

export async function deactivate(): Promise<void> {
  await workbench?.dispose();
}
