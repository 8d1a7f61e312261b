import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import type { EventOf, LogEvent, RunOutcome } from '../../protocol/events';
import { detailsOf, messageOf, type FailureDetails } from '../../protocol/failure';
import { RUN_LOG_FORMAT } from '../../protocol/run-log-format';
import { RunState } from '../../protocol/run-state';
import { pause, throwIfCancelled } from '../cancel';
import { Emitter } from '../emitter';
import type { Engine } from '../engines/engine';
import { thisProcess } from '../workspace/owner';
import type { StateFolder } from '../workspace/state-folder';
import { RunLog } from './run-log';

export interface RunEnd {
  status: RunOutcome;
  message: string;
  details: FailureDetails;
}

export interface RunHeader extends Pick<EventOf<'run-start'>, 'kind' | 'title' | 'request'> {
  /** False for a run that the user didn't ask for, which leaves no log. */
  isRecorded?: boolean;
}

/** Does a run's work, and returns its summary. */
export type RunBody = (run: Run) => Promise<string>;

type WithoutStamp<Event> = Event extends { run: string } ? Omit<Event, 'time' | 'run'> : never;

/** One SQL script or transfer, recorded as a log of events. */
export class Run {
  /** Sorts by start time. */
  readonly id: string;
  readonly state: RunState;
  readonly isRecorded: boolean;
  /** Never rejects. */
  readonly done: Promise<RunEnd>;
  private readonly events = new Emitter<LogEvent>();
  readonly onEvent = this.events.on;
  private readonly cancelling = new AbortController();
  readonly signal = this.cancelling.signal;
  private hurrying = new AbortController();
  private log: RunLog | undefined;
  /** Why its engine has stopped under it, if it has. */
  stoppedBy: Error | undefined;

  constructor(
    { isRecorded = true, ...header }: RunHeader,
    readonly engine: Engine,
    readonly folder: StateFolder,
    body: RunBody,
  ) {
    const time = new Date().toISOString();
    this.id = `${time.replace(/[-:.Z]/g, '')}-${randomBytes(3).toString('hex')}`;
    const stamp = { time, type: 'run-start', run: this.id, format: RUN_LOG_FORMAT } as const;
    this.state = new RunState({ ...stamp, ...header, engine: engine.name, owner: thisProcess() });
    this.isRecorded = isRecorded;
    setMaxListeners(0, this.signal);
    // The caller gets the run first, so that it can listen from the first event on.
    this.done = Promise.resolve().then(() => this.execute(body));
  }

  cancel(): void {
    this.cancelling.abort();
  }

  /** Ends every wait for a retry. */
  retryNow(): void {
    this.hurrying.abort();
    this.hurrying = new AbortController();
  }

  async waitForRetry(milliseconds: number, signal: AbortSignal): Promise<void> {
    await pause(milliseconds, AbortSignal.any([signal, this.hurrying.signal])).catch(() => {
      throwIfCancelled(signal);
    });
  }

  record(event: WithoutStamp<LogEvent>): void {
    this.publish({ time: new Date().toISOString(), run: this.id, ...event });
  }

  note(message: string): void {
    this.record({ type: 'note', message });
  }

  private publish(event: LogEvent): void {
    if (this.state.status !== 'running') return;
    this.state.apply(event);
    this.events.emit(event);
    try {
      this.log?.write(event);
    } catch (error) {
      // Stopping a load halfway would cost the user more than its history is worth.
      this.log?.close();
      this.log = undefined;
      this.note(`The run's log could not be written, so its history ends here: ${messageOf(error)}`);
    }
  }

  private async execute(body: RunBody): Promise<RunEnd> {
    const unsubscribe = this.engine.events.on((event) => {
      if (event.type === 'cluster') this.publish(event);
    });
    const unsubscribeFromStops = this.engine.stops.on((cause) => (this.stoppedBy = cause));
    let end: RunEnd;
    try {
      if (this.isRecorded) this.log = new RunLog(join(this.folder.ensure('runs'), `${this.id}.jsonl`));
      this.publish(this.state.start);
      end = { status: 'completed', message: await body(this), details: {} };
    } catch (error) {
      const details = detailsOf(error);
      end = { status: details.cancelled ? 'cancelled' : 'failed', message: messageOf(error), details };
    }
    unsubscribe();
    unsubscribeFromStops();
    this.record({ type: 'run-end', status: end.status, message: end.message });
    this.log?.close();
    return end;
  }
}
