import type { LogEvent } from '../protocol/events';
import { Failure } from '../protocol/failure';
import { Emitter } from './emitter';
import { Engine } from './engines/engine';
import { Run, type RunBody, type RunHeader } from './runs/run';
import { StateFolder } from './workspace/state-folder';

export const PUBLIC_ENGINE = 'public';

/** The engines and the active runs of one window or command. Making one starts nothing and touches no file. */
export class Workbench {
  readonly root: string;
  readonly state: StateFolder;
  readonly engines: Engine[];
  readonly activeRuns = new Map<string, Run>();
  private readonly events = new Emitter<LogEvent>();
  /** Every event of the engines and of the runs started here. */
  readonly onEvent = this.events.on;

  constructor({ root, workerPath }: { root: string; workerPath: string }) {
    this.root = root;
    this.state = new StateFolder(root);
    this.engines = [new Engine(PUBLIC_ENGINE, { root, state: this.state, workerPath })];
    for (const engine of this.engines)
      engine.onEvent((event) => {
        this.events.emit(event);
      });
  }

  engine(name = PUBLIC_ENGINE): Engine {
    const engine = this.engines.find((candidate) => candidate.name === name);
    if (engine) return engine;
    throw new Failure(`There is no engine "${name}". The engines are: ${this.engines.map((e) => e.name).join(', ')}.`);
  }

  startRun(header: RunHeader, engine: string | undefined, body: RunBody): Run {
    const run = new Run(header, this.engine(engine), this.state, body);
    this.activeRuns.set(run.id, run);
    run.onEvent((event) => {
      if (event.type === 'run-end') this.activeRuns.delete(run.id);
      if (event.type !== 'cluster') this.events.emit(event);
    });
    return run;
  }

  async dispose(): Promise<void> {
    const runs = [...this.activeRuns.values()];
    for (const run of runs) run.cancel();
    await Promise.all(runs.map((run) => run.done));
    await Promise.all(this.engines.map((engine) => engine.dispose()));
  }
}
