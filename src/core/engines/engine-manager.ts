import type { EngineEvent } from '../../protocol/engine-events';
import type { ClusterEvent } from '../../protocol/events';
import { Failure } from '../../protocol/failure';
import type { Clock } from '../clock';
import { Emitter } from '../emitter';
import { Turns } from '../turns';
import type { BudgetGuard } from '../usage/budget-guard';
import { appendEngineEvent } from '../usage/engine-logs';
import { Meter } from '../usage/meter';
import { subscriptions } from '../usage/tally';
import type { Config } from '../workspace/config';
import type { StateFolder } from '../workspace/state-folder';
import type { Compute } from './compute';
import { Engine } from './engine';
import { PUBLIC_ENGINE, PUBLIC_SETTINGS } from './public-engine';
import type { EngineSettings } from './settings';

export interface ManagerOptions {
  state: StateFolder;
  clock: Clock;
  /** No CUs means the whole machine. */
  launch(cus: number | undefined): Compute;
  /** Settles once no run needs the engine. */
  whenUnused(engine: Engine): Promise<unknown>;
}

interface Managed {
  engine: Engine;
  meter: Meter;
  endSchedule?: () => void;
}

/** One window's or command's engines, kept in line with the workspace's configuration and budget. */
export class EngineManager {
  readonly events = new Emitter<ClusterEvent | EngineEvent>();
  /** An engine has come or gone, or its status, clusters or load may have changed. */
  readonly changes = new Emitter<void>();
  private readonly managed = new Map<string, Managed>();
  /** Those that have left the configuration, and are finishing their runs. */
  private readonly leaving = new Set<Managed>();
  private readonly turns = new Turns();
  private guard: BudgetGuard | undefined;
  private isBudgetSpent = false;
  private isDisposed = false;

  constructor(private readonly options: ManagerOptions) {
    this.add(PUBLIC_ENGINE, PUBLIC_SETTINGS);
  }

  /** The public engine is first. */
  get engines(): Engine[] {
    return [...this.managed.values()].map(({ engine }) => engine);
  }

  find(name: string): Engine {
    const found = this.managed.get(name);
    if (found) return found.engine;
    throw new Failure(`There is no engine "${name}". The engines are: ${[...this.managed.keys()].join(', ')}.`);
  }

  /** Adds, changes and removes private engines. Running work goes on, unless the budget turns out to be spent. */
  configure(config: Config): Promise<void> {
    return this.turns.take(async () => {
      // Loaded here, since a workspace without a lakedeck.json never needs them.
      const [{ followSchedule }, { BudgetGuard }, { pruneActivity }] = await Promise.all([
        import('./timetable'),
        import('../usage/budget-guard'),
        import('../usage/log-reader'),
      ]);
      if (this.isDisposed) return;
      const { state, clock } = this.options;
      const { budget } = config;
      const setSpent = (isSpent: boolean): void => {
        this.setBudgetSpent(isSpent);
      };
      this.guard?.stop();
      this.guard =
        budget === undefined
          ? undefined
          : new BudgetGuard(state, { ...config, budget }, clock, {
              meters: () => this.all.map(({ meter }) => meter),
              setSpent,
            });
      if (this.guard) await this.guard.check();
      else setSpent(false);

      for (const [name, managed] of this.managed)
        if (name !== PUBLIC_ENGINE && !Object.hasOwn(config.engines, name)) void this.retire(managed);
      for (const [name, settings] of Object.entries(config.engines)) {
        const managed = this.managed.get(name) ?? this.add(name, settings);
        managed.engine.configure(settings);
        managed.endSchedule?.();
        managed.endSchedule = settings.schedule && followSchedule(managed.engine, settings.schedule);
      }
      for (const event of subscriptions(config, clock.now())) this.record(event);
      this.changes.emit();
      await pruneActivity(state, clock.now());
    });
  }

  /** Writes down what has been used so far, for a report that is up to the moment. */
  flushUsage(): void {
    for (const { meter } of this.all) meter.flush();
  }

  dispose(): Promise<void> {
    this.isDisposed = true;
    return this.turns.take(async () => {
      this.guard?.stop();
      for (const { endSchedule } of this.all) endSchedule?.();
      await Promise.all(this.all.map(({ engine }) => engine.dispose()));
      this.flushUsage();
    });
  }

  private get all(): Managed[] {
    return [...this.managed.values(), ...this.leaving];
  }

  private add(name: string, settings: EngineSettings): Managed {
    const { options } = this;
    const engine = new Engine(
      name,
      settings,
      (cus) => options.launch(name === PUBLIC_ENGINE ? undefined : cus),
      options.clock,
    );
    const managed = {
      engine,
      meter: new Meter(engine, (event) => {
        this.record(event);
      }),
    };
    engine.events.on((event) => {
      this.record(event);
    });
    engine.changes.on(() => {
      this.guard?.plan();
      this.changes.emit();
    });
    this.managed.set(name, managed);
    if (!engine.isPublic) engine.setBudgetSpent(this.isBudgetSpent);
    return managed;
  }

  private async retire(managed: Managed): Promise<void> {
    this.managed.delete(managed.engine.name);
    this.leaving.add(managed);
    managed.endSchedule?.();
    await this.options.whenUnused(managed.engine);
    await managed.engine.dispose();
    this.leaving.delete(managed);
  }

  private setBudgetSpent(isSpent: boolean): void {
    this.isBudgetSpent = isSpent;
    for (const { engine } of this.all) if (!engine.isPublic) engine.setBudgetSpent(isSpent);
  }

  private record(event: ClusterEvent | EngineEvent): void {
    this.events.emit(event);
    try {
      if (event.type !== 'cluster') appendEngineEvent(this.options.state, event);
    } catch {
      // A run says when the state folder can't be written; an estimate is not worth stopping an engine for.
    }
  }
}
