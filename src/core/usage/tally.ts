import type { UsageEvent } from '../../protocol/engine-events';
import type { EngineUsage, UsageReport } from '../../protocol/usage';
import type { Config } from '../workspace/config';
import type { Rates } from './rates';

const MB = 2 ** 20;
const GB = 2 ** 30;

/** Adds usage events up at a rate card's prices. */
export class Tally {
  private readonly engines = new Map<string, EngineUsage>();
  /** The most resident CUs that an engine has had in a month, by engine and month. */
  private readonly subscribed = new Map<string, number>();

  constructor(private readonly rates: Rates) {}

  /** Returns what the event adds to the cost. */
  add({ engine, time, bytesScanned = [], cuSeconds = 0, monthlyCus = 0 }: UsageEvent): number {
    const { perGbScanned, minimumMbPerTask, perCuHour, perCuMonth } = this.rates;
    const usage = this.engines.get(engine) ?? {
      engine,
      tasks: 0,
      bytesScanned: 0,
      bytesBilled: 0,
      cuHours: 0,
      cuMonths: 0,
      cost: 0,
    };
    this.engines.set(engine, usage);
    for (const bytes of bytesScanned) {
      usage.tasks++;
      usage.bytesScanned += bytes;
      usage.bytesBilled += Math.max(bytes, minimumMbPerTask * MB);
    }
    usage.cuHours += cuSeconds / 3600;
    const month = `${time.slice(0, 7)}/${engine}`;
    const moreCus = Math.max(0, monthlyCus - (this.subscribed.get(month) ?? 0));
    if (moreCus > 0) this.subscribed.set(month, monthlyCus);
    usage.cuMonths += moreCus;

    const before = usage.cost;
    usage.cost = (usage.bytesBilled / GB) * perGbScanned + usage.cuHours * perCuHour + usage.cuMonths * perCuMonth;
    return usage.cost - before;
  }

  report(budget?: number): UsageReport {
    const engines = [...this.engines.values()].map((usage) => ({ ...usage }));
    return { engines, cost: engines.reduce((sum, { cost }) => sum + cost, 0), budget };
  }
}

/** A monthly engine costs its month from the moment that it is defined, whether it runs or not. */
export function subscriptions({ engines }: Config, now: number): UsageEvent[] {
  const monthly = Object.entries(engines).filter(([, { billing }]) => billing === 'monthly');
  return monthly.map(([engine, { clusters, size }]) => ({
    type: 'usage',
    time: new Date(now).toISOString(),
    engine,
    monthlyCus: clusters * size,
  }));
}
