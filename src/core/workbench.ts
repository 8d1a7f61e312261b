import type { LogEvent } from '../protocol/events';
import { systemClock } from './clock';
import { Emitter } from './emitter';
import { EmbeddedCompute } from './engines/embedded-compute';
import type { Engine } from './engines/engine';
import { EngineManager } from './engines/engine-manager';
import { PUBLIC_ENGINE } from './engines/public-engine';
import { Run, type RunBody, type RunHeader } from './runs/run';
import { StateFolder } from './workspace/state-folder';

/** The engines and the active runs of one window or command. Making one starts nothing and touches no file. */
export class Workbench {
  readonly root: string;
  readonly state: StateFolder;
  readonly manager: EngineManager;
  readonly activeRuns = new Map<string, Run>();
  private readonly events = new Emitter<LogEvent>();
  /** Every event of the clusters, and of the recorded runs started here. */
  readonly onEvent = this.events.on;

  constructor({ root, workerPath }: { root: string; workerPath: string }) {
    const state = new StateFolder(root);
    this.root = root;
    this.state = state;
    this.manager = new EngineManager({
      state,
      clock: systemClock,
      launch: (cus) => new EmbeddedCompute({ root, state, workerPath, cus }),
      whenUnused: (engine) => Promise.all(this.runsOn(engine).map((run) => run.done)),
    });
    this.manager.events.on((event) => {
      if (event.type === 'cluster') this.events.emit(event);
    });
  }

  get engines(): Engine[] {
    return this.manager.engines;
  }

  engine(name = PUBLIC_ENGINE): Engine {
    return this.manager.find(name);
  }

  runsOn(engine: Engine): Run[] {
    return [...this.activeRuns.values()].filter((run) => run.engine === engine);
  }

  startRun(header: RunHeader, engine: string | undefined, body: RunBody): Run {
    const run = new Run(header, this.engine(engine), this.state, body);
    this.activeRuns.set(run.id, run);
    run.onEvent((event) => {
      if (event.type === 'run-end') this.activeRuns.delete(run.id);
      if (event.type !== 'cluster' && run.isRecorded) this.events.emit(event);
    });
    return run;
  }

  async dispose(): Promise<void> {
    const runs = [...this.activeRuns.values()];
    for (const run of runs) run.cancel();
    await Promise.all(runs.map((run) => run.done));
    await this.manager.dispose();
  }
}
