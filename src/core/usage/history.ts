import type { EngineStateEvent } from '../../protocol/engine-events';
import type { EngineHistory, LoadPoint, UsageReport } from '../../protocol/usage';
import { isDown } from '../engines/status';
import type { Config } from '../workspace/config';
import { isGone } from '../workspace/owner';
import type { StateFolder } from '../workspace/state-folder';
import { ACTIVITY_DAYS, EngineLogReader } from './log-reader';
import { subscriptions, Tally } from './tally';

type Logged = Pick<EngineHistory, 'cost' | 'decisions'> & { states: EngineStateEvent[] };

const ownerOf = ({ owner }: EngineStateEvent): string => `${owner.pid}@${owner.host}`;

/** The figures that the dashboard and the command line show, from the workspace's shared logs. */
export class UsageHistory {
  private readonly tally: Tally;
  private readonly readers: EngineLogReader[];
  private readonly engines = new Map<string, Logged>();

  /** It prices by `config`; for other rates, make a new one. */
  constructor(
    state: StateFolder,
    private readonly config: Config,
  ) {
    this.tally = new Tally(config.rates);
    this.readers = [
      new EngineLogReader(state, 'usage'),
      new EngineLogReader(state, 'activity', Date.now() - ACTIVITY_DAYS * 86_400_000),
    ];
  }

  /** Reads what has been logged since the last call. */
  async refresh(): Promise<this> {
    for (const reader of this.readers) {
      for (const event of await reader.readNew()) {
        const logged = this.loggedOf(event.engine);
        if (event.type === 'engine') logged.states.push(event);
        else if (event.type === 'scale') logged.decisions.push(event);
        else this.addCost(event.engine, Date.parse(event.time), this.tally.add(event));
      }
    }
    for (const event of subscriptions(this.config, Date.now()))
      this.addCost(event.engine, Date.now(), this.tally.add(event));
    return this;
  }

  report(): UsageReport {
    return this.tally.report(this.config.budget);
  }

  of(engine: string): EngineHistory {
    const { states, cost, decisions } = this.loggedOf(engine);
    const latest = new Map(states.map((state) => [ownerOf(state), state]));
    const unended = [...latest.values()].filter(({ status }) => !isDown(status));
    // A killed owner never said that its clusters had ended.
    const killed = new Set(unended.filter(({ owner }) => isGone(owner)));
    const current = new Map<string, EngineStateEvent>();
    const load = states.map((state): LoadPoint => {
      if (killed.has(state) || isDown(state.status)) current.delete(ownerOf(state));
      else current.set(ownerOf(state), state);
      const sum = (key: Exclude<keyof LoadPoint, 'time'>): number =>
        [...current.values()].reduce((total, each) => total + each[key], 0);
      return {
        time: Date.parse(state.time),
        clusters: sum('clusters'),
        capacity: sum('capacity'),
        running: sum('running'),
        queued: sum('queued'),
      };
    });
    return { load, cost, decisions, live: unended.filter((state) => !killed.has(state)) };
  }

  private addCost(engine: string, time: number, dollars: number): void {
    const { cost } = this.loggedOf(engine);
    if (dollars > 0) cost.push({ time, dollars: (cost.at(-1)?.dollars ?? 0) + dollars });
  }

  private loggedOf(engine: string): Logged {
    const logged = this.engines.get(engine) ?? { states: [], cost: [], decisions: [] };
    this.engines.set(engine, logged);
    return logged;
  }
}
