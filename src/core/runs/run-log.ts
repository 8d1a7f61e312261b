import { appendFileSync, closeSync, openSync } from 'node:fs';
import type { EngineEvent } from '../../protocol/engine-events';
import type { LogEvent } from '../../protocol/events';
import { Failure, messageOf } from '../../protocol/failure';

/** A file of events, one JSON object a line. Each is written at once, so a crash loses none. */
export class RunLog {
  private readonly descriptor: number;

  constructor(path: string) {
    try {
      this.descriptor = openSync(path, 'w');
    } catch (error) {
      throw new Failure(`Can't write events to ${path}: ${messageOf(error)}`);
    }
  }

  write(event: LogEvent | EngineEvent): void {
    appendFileSync(this.descriptor, `${JSON.stringify(event)}\n`);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
