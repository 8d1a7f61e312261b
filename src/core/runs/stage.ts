import { setMaxListeners } from 'node:events';
import { detailsOf, mayRecover, messageOf } from '../../protocol/failure';
import { throwIfCancelled } from '../cancel';
import type { Cluster } from '../engines/cluster';
import type { Slot } from '../engines/slot';
import { retryWait, WRITE_RETRIES } from './retry-policy';
import type { Run } from './run';

/** What a task's code may do during one attempt. */
export interface Attempt extends Slot {
  /** Counted from 1. */
  number: number;
  progress(rows: number, bytes: number): void;
  /** Repeats `write` after each transient failure, with growing waits. */
  retrying<T>(write: () => Promise<T>): Promise<T>;
}

export interface StageOptions {
  title: string;
  /** A label for each task. */
  tasks: string[];
  rows?: number;
  /** Attempts in all for a task whose cluster dies, or whose retries run out. */
  maxFailures?: number;
  bulk?: boolean;
  /** The tasks run where this session's state is. */
  session?: string;
}

/** A group of a run's tasks. It follows the stage before it. */
export class Stage {
  private readonly id: string;

  constructor(
    private readonly run: Run,
    name: string,
    private readonly options: StageOptions,
  ) {
    const earlier = [...run.state.stages.keys()];
    this.id = earlier.includes(name) ? `${name}-${earlier.length + 1}` : name;
    const { title, tasks, rows } = options;
    run.record({ type: 'stage', stage: this.id, title, after: earlier.slice(-1), tasks, rows });
  }

  /** Passes a task through the engine's queue, once for each attempt. */
  async task<T>(task: number, work: (attempt: Attempt) => Promise<T>, signal = this.run.signal): Promise<T> {
    const { run, options } = this;
    const label = `${run.state.start.title}: ${options.tasks[task] ?? ''}`;
    let avoid: Cluster | undefined;
    for (let attempt = 1; ; attempt++) {
      const event = { type: 'task', stage: this.id, task, attempt } as const;
      run.record({ ...event, status: 'queued' });
      try {
        if (run.stoppedBy) throw run.stoppedBy;
        const value = await run.engine.schedule(
          { run: run.id, label, bulk: options.bulk, session: options.session, avoid },
          signal,
          (slot) => {
            avoid = slot.cluster;
            run.record({ ...event, status: 'running', cluster: slot.cluster.name });
            return work({
              ...slot,
              number: attempt,
              progress: (rows, bytes) => {
                run.record({ type: 'progress', stage: this.id, task, rows, bytes });
              },
              retrying: (write) => this.retrying(task, slot.signal, write),
            });
          },
        );
        run.record({ ...event, status: 'completed' });
        return value;
      } catch (error) {
        const { cancelled } = detailsOf(error);
        run.record(
          cancelled ? { ...event, status: 'cancelled' } : { ...event, status: 'failed', error: messageOf(error) },
        );
        if (!mayRecover(error) || attempt >= (options.maxFailures ?? 1)) throw error;
      }
    }
  }

  /**
   * Runs a task for each item, and waits for all of them. A permanent failure stops the others at once;
   * a task that has only run out of attempts lets them finish.
   */
  async all<Item, T>(items: Item[], work: (item: Item, attempt: Attempt, task: number) => Promise<T>): Promise<T[]> {
    const stopping = new AbortController();
    const signal = AbortSignal.any([this.run.signal, stopping.signal]);
    setMaxListeners(0, signal);
    let cause: unknown;
    const values = await Promise.all(
      items.map((item, task) =>
        this.task(task, (attempt) => work(item, attempt, task), signal).catch((error: unknown) => {
          if (signal.aborted) return void (cause ??= error);
          cause = error;
          if (!mayRecover(error)) stopping.abort();
        }),
      ),
    );
    if (cause === undefined) return values as T[];
    throwIfCancelled(this.run.signal);
    throw cause as Error;
  }

  private async retrying<T>(task: number, signal: AbortSignal, write: () => Promise<T>): Promise<T> {
    const where = { stage: this.id, task };
    for (let retry = 1; ; retry++) {
      try {
        return await write();
      } catch (error) {
        const wait = retryWait(retry);
        if (!detailsOf(error).transient || wait === undefined) throw error;
        const until = new Date(Date.now() + wait).toISOString();
        // The wait starts first, so that a listener to the event can end it.
        const waited = this.run.waitForRetry(wait, signal);
        this.run.record({ type: 'retry', ...where, retry, of: WRITE_RETRIES, until, error: messageOf(error) });
        await waited;
        this.run.record({ type: 'progress', ...where, rows: 0, bytes: 0 });
      }
    }
  }
}
