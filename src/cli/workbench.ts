import { join } from 'node:path';
import type { Command } from 'commander';
import { PUBLIC_ENGINE } from '../core/engines/public-engine';
import { RunLog } from '../core/runs/run-log';
import { Workbench } from '../core/workbench';
import { findWorkspace, readConfig } from '../core/workspace/config';

export interface WorkOptions {
  engine: string;
  events?: string;
}

/** The options of every command that runs work. */
export function withWorkOptions(command: Command): Command {
  return command
    .option('--engine <name>', 'the engine to run on', PUBLIC_ENGINE)
    .option('--events <file>', 'write the events of the runs and their engine, as JSON lines');
}

/** Gives `work` the current workspace. The first Ctrl+C cancels its runs; a second ends the command at once. */
export async function withWorkbench(
  options: WorkOptions,
  work: (workbench: Workbench) => Promise<void>,
): Promise<void> {
  const workbench = new Workbench({ root: findWorkspace(process.cwd()), workerPath: join(__dirname, 'worker.js') });
  const log = options.events === undefined ? undefined : new RunLog(options.events);
  workbench.onEvent((event) => {
    if (event.type !== 'cluster') log?.write(event);
  });
  workbench.manager.events.on((event) => log?.write(event));
  const cancel = (): void => {
    for (const run of workbench.activeRuns.values()) run.cancel();
  };
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    if (options.engine !== PUBLIC_ENGINE) await takeEngine(workbench, options.engine);
    await work(workbench);
  } finally {
    await workbench.dispose();
    log?.close();
  }
}

/** A command owns its clusters, so it starts the engine that it names, and no schedule starts another. */
async function takeEngine(workbench: Workbench, name: string): Promise<void> {
  const config = await readConfig(workbench.root);
  const engines = Object.entries(config.engines).map(
    ([other, settings]) => [other, other === name ? settings : { ...settings, schedule: undefined }] as const,
  );
  await workbench.manager.configure({ ...config, engines: Object.fromEntries(engines) });
  workbench.engine(name).start();
}
