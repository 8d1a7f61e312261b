import type { EventOf, LogEvent } from '../../src/protocol/events';
import type { AttemptState, RunState, StageState } from '../../src/protocol/run-state';

/** One attempt that got to run. */
export interface Bar {
  stage: StageState;
  task: number;
  attempt: AttemptState;
  number: number;
  start: number;
  /** The times spent waiting to retry a write. */
  waits: { start: number; end?: number }[];
}

export interface ClusterLanes {
  name: string;
  /** None for a cluster that was there all through the run. */
  events: EventOf<'cluster'>[];
  /** Each lane's bars are in order, and don't overlap. */
  lanes: Bar[][];
}

/** Places a run's attempts on the timeline as their events come: by cluster, each in the first lane that is free. */
export class Lanes {
  readonly clusters = new Map<string, ClusterLanes>();
  /** In the order they started. */
  readonly bars: Bar[] = [];
  private readonly barOf = new Map<AttemptState, Bar>();

  constructor(private readonly run: RunState) {}

  /** Call it after the run has applied the event. */
  add(event: LogEvent): void {
    if (event.type === 'cluster') this.cluster(event.cluster).events.push(event);
    if (!('task' in event)) return;
    const stage = this.run.stages.get(event.stage);
    const attempts = stage?.tasks[event.task]?.attempts;
    const attempt = attempts?.at(-1);
    if (!stage || !attempts || !attempt) return;

    const bar = this.barOf.get(attempt);
    if (bar) {
      const wait = bar.waits.at(-1);
      if (wait) wait.end ??= Date.parse(event.time);
      if (event.type === 'retry') bar.waits.push({ start: Date.parse(event.time) });
    } else if (attempt.startedAt !== undefined) {
      this.place({ stage, task: event.task, attempt, number: attempts.length, start: attempt.startedAt, waits: [] });
    }
  }

  private place(bar: Bar): void {
    const { lanes } = this.cluster(bar.attempt.cluster ?? this.run.start.engine);
    const free = lanes.find((lane) => lane.at(-1)?.attempt.endedAt !== undefined);
    if (free) free.push(bar);
    else lanes.push([bar]);
    this.bars.push(bar);
    this.barOf.set(bar.attempt, bar);
  }

  private cluster(name: string): ClusterLanes {
    const cluster = this.clusters.get(name) ?? { name, events: [], lanes: [] };
    this.clusters.set(name, cluster);
    return cluster;
  }
}
