import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { eventSchema, type LogEvent } from '../../protocol/events';
import { Failure } from '../../protocol/failure';
import { RUN_LOG_FORMAT } from '../../protocol/run-log-format';
import { RunState } from '../../protocol/run-state';
import { isGone } from '../workspace/owner';
import type { StateFolder } from '../workspace/state-folder';

const EXTENSION = '.jsonl';

export function runLogPath(state: StateFolder, id: string): string {
  return join(state.path, 'runs', id + EXTENSION);
}

/** The workspace's runs, from every window and command, newest first. */
export async function listRunIds(state: StateFolder): Promise<string[]> {
  const folder = join(state.path, 'runs');
  const names = existsSync(folder) ? await readdir(folder) : [];
  const ids = names.filter((name) => name.endsWith(EXTENSION)).map((name) => name.slice(0, -EXTENSION.length));
  return ids.sort().reverse();
}

/** The events in a log's text. A line that a crash has cut short is left out. */
export function parseEvents(text: string): LogEvent[] {
  return text.split('\n').flatMap((line) => {
    try {
      return eventSchema.parse(JSON.parse(line));
    } catch {
      return [];
    }
  });
}

export async function readRun(state: StateFolder, id: string): Promise<RunState> {
  const [start, ...events] = parseEvents(await readFile(runLogPath(state, id), 'utf8'));
  if (start?.type !== 'run-start') throw new Failure(`The log of run ${id} has no start.`);
  if (start.format > RUN_LOG_FORMAT) throw new Failure(`Run ${id} was recorded by a later version of Lakedeck.`);
  const run = new RunState(start);
  for (const event of events) run.apply(event);
  if (run.status === 'running' && isGone(start.owner)) run.status = 'interrupted';
  return run;
}
