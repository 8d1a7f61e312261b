import { setImmediate } from 'node:timers/promises';
import { EngineManager } from '../../src/core/engines/engine-manager';
import { configSchema } from '../../src/core/workspace/config';
import { StateFolder } from '../../src/core/workspace/state-folder';
import { cancellation, Failure } from '../../src/protocol/failure';
import { tempFolder } from './folders';

export const START_MS = 200;
const STOP_MS = 20;

export class FakeClock {
  private timers = new Set<{ time: number; action: () => void }>();

  constructor(private time = Date.parse('2027-03-01T00:00:00Z')) {}

  now = () => this.time;

  at = (time, action) => {
    const timer = { time, action };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  };

  after(milliseconds) {
    return new Promise<void>((resolve) => this.at(this.time + milliseconds, resolve));
  }

  /** `settle` lets what a timer has started come to rest. */
  async advance(milliseconds, settle: () => Promise<unknown> = () => setImmediate()) {
    const end = this.time + milliseconds;
    for (;;) {
      await settle();
      const [next] = [...this.timers].filter(({ time }) => time <= end).sort((a, b) => a.time - b.time);
      if (!next) break;
      this.timers.delete(next);
      this.time = Math.max(this.time, next.time);
      next.action();
    }
    this.time = end;
  }
}

/** Stands in for a process, so that hours of the real queue, statuses, autoscaler and meter pass in a moment. */
class FakeCompute {
  pid = undefined;
  isAlive = true;
  ready;
  ended;
  die;
  worker = { endSession: async () => false, release: async () => undefined };

  constructor(
    private clock: FakeClock,
    canStart: boolean,
  ) {
    this.ended = new Promise((resolve) => (this.die = () => ((this.isAlive = false), resolve('It died.'))));
    this.ready = Promise.race([clock.after(START_MS), this.ended]).then(() => {
      if (!canStart || !this.isAlive) throw new Error('No library.');
    });
  }

  /** `input` is how long the work takes, and what it reads. */
  async perform({ input: { milliseconds, bytesRead = 0 }, signal }) {
    const cancelled = new Promise((resolve) => signal.addEventListener('abort', resolve));
    await Promise.race([this.clock.after(milliseconds), this.ended, cancelled]);
    if (signal.aborted) throw cancellation();
    if (!this.isAlive) throw new Failure('It died.', { clusterLost: true });
    return { output: undefined, bytesRead };
  }

  resize = () => this.clock.after(10);
  stop = () => void this.clock.after(STOP_MS).then(this.die);
}

export class SimulatedEngines {
  clock = new FakeClock();
  events = [];
  computes: FakeCompute[] = [];
  canStart = true;
  manager: EngineManager;
  config;

  constructor(readonly state = new StateFolder(tempFolder('engines'))) {
    const launch = () => this.computes[this.computes.push(new FakeCompute(this.clock, this.canStart)) - 1];
    this.manager = new EngineManager({ state, clock: this.clock, launch, whenUnused: async () => undefined });
    this.manager.events.on((event) => this.events.push(event));
  }

  get engine() {
    return this.manager.find('etl');
  }

  /** Defines or changes the engine `etl`. */
  async configure(etl, rest = {}) {
    await this.manager.configure((this.config = configSchema.parse({ engines: { etl }, ...rest })));
    return this;
  }

  /** Its `outcome` becomes "done", or the error's message. */
  submit(milliseconds, { engine = this.engine, bytesRead = 0, onStart = (cluster) => void cluster, ...request } = {}) {
    const task = { outcome: undefined };
    const work = (slot) => (onStart(slot.cluster), slot.perform('query', { milliseconds, bytesRead }));
    engine.schedule({ run: 'run', label: 'task', ...request }, new AbortController().signal, work).then(
      () => (task.outcome = 'done'),
      (error) => (task.outcome = error.message),
    );
    return task;
  }

  eventsOf(type) {
    return this.events.filter((event) => event.type === type && event.engine === 'etl');
  }

  /** The engine's statuses in turn, without repeats. */
  get statuses() {
    return this.eventsOf('engine')
      .map(({ status }) => status)
      .filter((status, place, all) => status !== all[place - 1]);
  }
}
