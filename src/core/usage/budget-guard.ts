import { isSpent } from '../../protocol/usage';
import { Alarm, type Clock } from '../clock';
import { Turns } from '../turns';
import type { Config } from '../workspace/config';
import type { StateFolder } from '../workspace/state-folder';
import { EngineLogReader } from './log-reader';
import type { Meter } from './meter';
import { subscriptions, Tally } from './tally';

/** How soon the spending of other windows and commands is noticed. */
const CHECK_EVERY_MS = 5000;
const SOONEST_CHECK_MS = 20;

export interface Guarded {
  meters(): Meter[];
  setSpent(spent: boolean): void;
}

/** Compares the workspace's estimated cost with its budget, often enough to stop close to it. */
export class BudgetGuard {
  private readonly tally: Tally;
  private readonly reader: EngineLogReader;
  private readonly alarm: Alarm;
  private readonly turns = new Turns();
  private readAt = 0;
  private cost = 0;
  private isStopped = false;

  constructor(
    state: StateFolder,
    private readonly config: Config & { budget: number },
    private readonly clock: Clock,
    private readonly guarded: Guarded,
  ) {
    this.tally = new Tally(config.rates);
    this.reader = new EngineLogReader(state, 'usage');
    // A log that can't be read now is read at the next check.
    this.alarm = new Alarm(
      clock,
      () =>
        void this.check().catch(() => {
          this.plan();
        }),
    );
  }

  check(): Promise<void> {
    return this.turns.take(async () => {
      const { tally, clock, guarded } = this;
      for (const meter of guarded.meters()) if (meter.hourlyCus > 0) meter.flush();
      this.readAt = clock.now();
      for (const event of await this.reader.readNew()) if (event.type === 'usage') tally.add(event);
      for (const event of subscriptions(this.config, clock.now())) tally.add(event);
      this.cost = tally.report().cost;
      if (this.isStopped) return;
      guarded.setSpent(isSpent(tally.report(this.config.budget)));
      this.alarm.set(Infinity);
      this.plan();
    });
  }

  /** Call it when the clusters have changed, since that changes how soon the budget runs out. */
  plan(): void {
    if (this.isStopped) return;
    const { budget, rates } = this.config;
    const cus = this.guarded.meters().reduce((sum, { hourlyCus }) => sum + hourlyCus, 0);
    const lastsMs = this.cost < budget ? ((budget - this.cost) / (cus * rates.perCuHour)) * 3_600_000 : Infinity;
    this.alarm.setNoLaterThan(
      Math.max(this.readAt + Math.min(lastsMs, CHECK_EVERY_MS), this.clock.now() + SOONEST_CHECK_MS),
    );
  }

  stop(): void {
    this.isStopped = true;
    this.alarm.set(Infinity);
  }
}
