import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { EngineEvent } from '../../protocol/engine-events';
import type { StateFolder } from '../workspace/state-folder';

/** The version of these logs, which is part of their names. */
export const ENGINE_LOG_FORMAT = 1;

/** `usage` has a file a month, kept for good. `activity` has status, load and scaling, in a file a day. */
export type EngineLog = 'usage' | 'activity';

export function logName(log: EngineLog, time: string): string {
  return `${time.slice(0, log === 'usage' ? 7 : 10)}.v${ENGINE_LOG_FORMAT}.jsonl`;
}

/** Every window and command appends to the same files, a whole line at a time. */
export function appendEngineEvent(state: StateFolder, event: EngineEvent): void {
  const log = event.type === 'usage' ? 'usage' : 'activity';
  // A line break in front parts it from a line that a crash has cut short.
  appendFileSync(join(state.ensure(log), logName(log, event.time)), `\n${JSON.stringify(event)}`);
}
