import { join } from 'node:path';
import type { Command } from 'commander';
import { RunLog } from '../core/runs/run-log';
import { PUBLIC_ENGINE, Workbench } from '../core/workbench';
import { findWorkspace } from '../core/workspace/config';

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
  if (log)
    workbench.onEvent((event) => {
      log.write(event);
    });
  const cancel = (): void => {
    for (const run of workbench.activeRuns.values()) run.cancel();
  };
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    await work(workbench);
  } finally {
    await workbench.dispose();
    log?.close();
  }
}
