import type { EngineEvent, EngineStateEvent } from '../../protocol/engine-events';
import { Alarm } from '../clock';
import type { Engine } from '../engines/engine';
import { isDown, isMetered, isUp } from '../engines/status';
import { thisProcess } from '../workspace/owner';

/** Usage is written this often, so a killed window loses at most this much of it. */
const USAGE_EVERY_MS = 10_000;
const LOAD_EVERY_MS = 500;

/** Turns what an engine does into events: its status and load, and what it uses. */
export class Meter {
  /** The CUs that are being paid by the hour now. */
  hourlyCus = 0;
  private cuSeconds = 0;
  private bytesScanned: number[] = [];
  private countedAt: number;
  private lastState: EngineStateEvent | undefined;
  private readonly usageAlarm: Alarm;
  private readonly loadAlarm: Alarm;

  constructor(
    private readonly engine: Engine,
    private readonly record: (event: EngineEvent) => void,
  ) {
    const { clock } = engine;
    this.countedAt = clock.now();
    this.usageAlarm = new Alarm(clock, () => {
      this.flush();
    });
    this.loadAlarm = new Alarm(clock, () => {
      this.recordState();
    });
    engine.changes.on(() => {
      this.observe();
    });
    engine.completions.on((bytes) => {
      if (!engine.isPublic) return;
      this.bytesScanned.push(bytes);
      this.usageAlarm.setNoLaterThan(clock.now() + LOAD_EVERY_MS);
    });
  }

  /** Writes down what has been used so far. */
  flush(): void {
    const { name, settings, clock } = this.engine;
    this.count();
    const { cuSeconds, bytesScanned } = this;
    const isSubscribed = settings.billing === 'monthly' && (cuSeconds > 0 || this.lastState?.status === 'running');
    if (cuSeconds > 0 || bytesScanned.length > 0 || isSubscribed) {
      const time = new Date(clock.now()).toISOString();
      const amounts = this.engine.isPublic
        ? { bytesScanned }
        : { cuSeconds, ...(isSubscribed && { monthlyCus: settings.clusters * settings.size }) };
      [this.cuSeconds, this.bytesScanned] = [0, []];
      this.record({ time, type: 'usage', engine: name, ...amounts });
    }
    this.usageAlarm.set(isUp(this.engine.status) && !this.engine.isPublic ? clock.now() + USAGE_EVERY_MS : Infinity);
  }

  private count(): void {
    const now = this.engine.clock.now();
    this.cuSeconds += (this.hourlyCus * Math.max(0, now - this.countedAt)) / 1000;
    this.countedAt = now;
  }

  private observe(): void {
    const { clusters, settings, status, isPublic, clock } = this.engine;
    this.count();
    const hourly = clusters.filter(
      (cluster) => isMetered(cluster.status) && (cluster.elastic || settings.billing !== 'monthly'),
    );
    this.hourlyCus = isPublic ? 0 : hourly.reduce((sum, { cus }) => sum + cus, 0);
    if (status !== (this.lastState?.status ?? 'suspended')) {
      this.recordState();
      this.flush();
    } else if (this.lastState && clusters.length !== this.lastState.clusters) {
      this.recordState();
    } else if (!isDown(status)) {
      this.loadAlarm.setNoLaterThan(clock.now() + LOAD_EVERY_MS);
    }
  }

  private recordState(): void {
    const { name, status, reason, clusters, settings, activeTasks, queuedTasks, clock } = this.engine;
    const capacity = clusters.filter((cluster) => cluster.status === 'running').length * settings.maxConcurrency;
    const state = {
      type: 'engine',
      engine: name,
      owner: thisProcess(),
      status,
      reason,
      clusters: clusters.length,
      capacity,
      running: activeTasks,
      queued: queuedTasks,
    } as const;
    this.loadAlarm.set(Infinity);
    if (this.lastState && JSON.stringify({ time: this.lastState.time, ...state }) === JSON.stringify(this.lastState))
      return;
    this.record((this.lastState = { time: new Date(clock.now()).toISOString(), ...state }));
  }
}
