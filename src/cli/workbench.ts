import { join } from 'node:path';
import type { Command } from 'commander';
import { throwIfCancelled } from '../core/cancel';
import { PUBLIC_ENGINE } from '../core/engines/public-engine';
import { RunLog } from '../core/runs/run-log';
import { Workbench } from '../core/workbench';
import { findWorkspace, readConfig } from '../core/workspace/config';
import type { EngineEvent } from '../protocol/engine-events';
import type { LogEvent } from '../protocol/events';
import { messageOf } from '../protocol/failure';
import { say } from './terminal';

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
  work: (workbench: Workbench, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const workbench = new Workbench({ root: findWorkspace(process.cwd()), workerPath: join(__dirname, 'worker.js') });
  const closeLog = options.events === undefined ? undefined : logEvents(workbench, options.engine, options.events);
  const cancelling = new AbortController();
  const cancel = (): void => {
    cancelling.abort();
    for (const run of workbench.activeRuns.values()) run.cancel();
  };
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    if (options.engine !== PUBLIC_ENGINE) await takeEngine(workbench, options.engine);
    throwIfCancelled(cancelling.signal);
    await work(workbench, cancelling.signal);
  } finally {
    await workbench.dispose();
    closeLog?.();
  }
}

/** Returns the function that closes the file. */
function logEvents(workbench: Workbench, engine: string, path: string): () => void {
  const log = new RunLog(path);
  let isBroken = false;
  const write = (event: LogEvent | EngineEvent): void => {
    try {
      if (!isBroken) log.write(event);
    } catch (error) {
      isBroken = true;
      say(`No more events are written to ${path}: ${messageOf(error)}`);
    }
  };
  workbench.onEvent((event) => event.type !== 'cluster' && write(event));
  workbench.manager.events.on((event) => event.engine === engine && write(event));
  return () => log.close();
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
