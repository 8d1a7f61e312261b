import type { LogEvent } from '../../protocol/events';
import { Failure } from '../../protocol/failure';
import { RUN_LOG_FORMAT } from '../../protocol/run-log-format';
import { RunState } from '../../protocol/run-state';
import { isGone } from '../workspace/owner';
import { readFirstLine, readLastLine, readLines } from './log-lines';

/** Small enough that parsing one keeps nothing else waiting. */
const BATCH_BYTES = 512 * 1024;

/** A run of any window or command, as far as its log has been read. No part of the log is parsed twice. */
export class FollowedRun {
  private offset = 0;

  private constructor(
    private readonly path: string,
    readonly state: RunState,
  ) {}

  /** Reads only the run's start. */
  static async open(path: string): Promise<FollowedRun> {
    const [start] = await parseEvents(await readFirstLine(path));
    if (start?.type !== 'run-start') throw new Failure('The run’s log has no start.');
    if (start.format > RUN_LOG_FORMAT) throw new Failure('The run was recorded by a later version of Lakedeck.');
    return new FollowedRun(path, new RunState(start));
  }

  /** Learns the outcome of a run that is over, without reading what led to it. */
  async skipToEnd(): Promise<void> {
    await this.noticingInterruption(async () => {
      const [last] = await parseEvents(await readLastLine(this.path));
      if (last?.type === 'run-end') this.state.apply(last);
    });
  }

  /** Applies the events that are new, and hands them on in batches. */
  async catchUp(onEvents?: (events: LogEvent[]) => Promise<void>): Promise<void> {
    await this.noticingInterruption(async () => {
      while (this.state.status === 'running') {
        const { text, end } = await readLines(this.path, this.offset, BATCH_BYTES);
        const isLast = end - this.offset < BATCH_BYTES / 2;
        if (end === this.offset) return;
        this.offset = end;
        const events = await parseEvents(text);
        for (const event of events) this.state.apply(event);
        await onEvents?.(events);
        // A busy run always has a little more, and its reader must get a turn.
        if (isLast && !isGone(this.state.start.owner)) return;
      }
    });
  }

  private async noticingInterruption(read: () => Promise<void>): Promise<void> {
    // Asked first, since an owner may write its end and exit while the log is being read.
    const wasGone = isGone(this.state.start.owner);
    await read();
    if (wasGone && this.state.status === 'running') this.state.interrupt();
  }
}

/** A line that is no event is left out. */
async function parseEvents(text: string): Promise<LogEvent[]> {
  // With it comes zod, which only a reader of logs should pay for.
  const { eventSchema } = await import('../../protocol/events');
  return text.split('\n').flatMap((line) => {
    try {
      return line ? eventSchema.parse(JSON.parse(line)) : [];
    } catch {
      return [];
    }
  });
}
