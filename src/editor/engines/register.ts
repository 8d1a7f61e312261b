import * as vscode from 'vscode';
import type { Engine } from '../../core/engines/engine';
import type { Workbench } from '../../core/workbench';
import type { EngineAction } from '../../protocol/dashboard-page';
import { Failure } from '../../protocol/failure';
import { registerCommands } from '../shared/commands';
import { confirm } from '../shared/notify';
import { askChoice } from '../shared/prompts';
import { requireTrust } from '../shared/trust';
import { EngineChooser } from './engine-chooser';
import type { EngineEditor } from './engine-editor';
import { actionsOf, engineChoice, isIsolated } from './engine-looks';
import { EnginesTree } from './engines-tree';
import { FileEngines } from './file-engines';
import { describeImpact } from './impact';
import { announceIsolation } from './isolation-notice';
import { LiveConfig } from './live-config';
import { activeRunnableFile, showEngineInStatusBar } from './status-item';

/** The tree, the dashboard and notifications name an engine; from the palette there is none. */
export type EngineReference = { engine?: string } | undefined;

export function registerEngines(
  context: vscode.ExtensionContext,
  workbench: Workbench,
): { config: LiveConfig; chooser: EngineChooser } {
  const config = new LiveConfig(workbench);
  const files = new FileEngines(context.workspaceState);
  const chooser = new EngineChooser(workbench, config, files);
  const tree = new EnginesTree(workbench, config);
  context.subscriptions.push(
    config,
    files,
    tree,
    showEngineInStatusBar(workbench, config, chooser),
    announceIsolation(workbench),
  );

  // With it comes zod, which activation shouldn't pay for.
  const editor = async (): Promise<EngineEditor> =>
    new (await import('./engine-editor')).EngineEditor(workbench, config);
  const choose = async (given: EngineReference, verb: string, action: EngineAction): Promise<Engine> => {
    requireTrust();
    await config.settled();
    if (given?.engine !== undefined) return workbench.engine(given.engine);
    const choices = workbench.engines.filter((engine) => actionsOf(engine).includes(action)).map(engineChoice);
    if (choices.length === 0) throw new Failure(`There is no engine to ${verb.toLowerCase()}.`);
    return askChoice({ title: `${verb} Engine` }, { placeholder: 'Which engine?', choices });
  };
  registerCommands(context, {
    createEngine: async () => (await editor()).create(),
    editEngine: async (given: EngineReference) => (await editor()).edit(await choose(given, 'Edit', 'editEngine')),
    deleteEngine: async (given: EngineReference) =>
      (await editor()).delete(await choose(given, 'Delete', 'editEngine')),
    startEngine: async (given: EngineReference) => {
      const engine = await choose(given, 'Start', 'startEngine');
      if (isIsolated(engine)) await (await editor()).budget.topUp();
      else engine.start();
    },
    suspendEngine: async (given: EngineReference) => {
      const engine = await choose(given, 'Suspend', 'suspendEngine');
      const impact = describeImpact([engine], 'stop');
      if (!impact || (await confirm(`Suspend the engine ${engine.name}?`, impact, 'Suspend'))) await engine.suspend();
    },
    setBudget: async () => (await editor()).budget.set(),
    topUp: async () => (await editor()).budget.topUp(),
    editRates: async () => (await editor()).budget.editRates(),
    chooseEngine: (given?: unknown) => {
      const file = given instanceof vscode.Uri ? given : activeRunnableFile();
      if (!file) throw new Failure('Open a SQL or transfer file first.');
      return chooser.switchFile(file);
    },
    openSelectedTask: () =>
      tree.selectedRun && vscode.commands.executeCommand('lakedeck.openRun', tree.selectedRun, { preserveFocus: true }),
    openConfig: () => config.show(),
  });
  return { config, chooser };
}
