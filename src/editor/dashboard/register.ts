import type * as vscode from 'vscode';
import type { Workbench } from '../../core/workbench';
import type { LiveConfig } from '../engines/live-config';
import type { EngineReference } from '../engines/register';
import { registerCommands } from '../shared/commands';
import { requireTrust } from '../shared/trust';
import type { Dashboard } from './dashboard';

export function registerDashboard(context: vscode.ExtensionContext, workbench: Workbench, config: LiveConfig): void {
  let open: Dashboard | undefined;
  registerCommands(context, {
    openDashboard: async (given: EngineReference) => {
      requireTrust();
      // With it comes zod, which activation shouldn't pay for.
      const { Dashboard } = await import('./dashboard');
      open ??= new Dashboard(context.extensionUri, workbench, config, () => (open = undefined));
      open.show(given?.engine);
    },
  });
}
