import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { RunState } from '../../protocol/run-state';
import type { StateFolder } from '../workspace/state-folder';
import { FollowedRun } from './followed-run';

const EXTENSION = '.jsonl';

export function runsFolder(state: StateFolder): string {
  return join(state.path, 'runs');
}

export function runLogPath(state: StateFolder, id: string): string {
  return join(runsFolder(state), id + EXTENSION);
}

/** There is a file only if the run rejected rows. */
export function rejectedRowsPath(state: StateFolder, id: string): string {
  return join(state.path, 'rejected', `${id}.parquet`);
}

/** The workspace's runs, from every window and command, newest first. */
export async function listRunIds(state: StateFolder): Promise<string[]> {
  const folder = runsFolder(state);
  const names = existsSync(folder) ? await readdir(folder) : [];
  const ids = names.filter((name) => name.endsWith(EXTENSION)).map((name) => name.slice(0, -EXTENSION.length));
  return ids.sort().reverse();
}

/** Deletes a run's log and its rejected rows. */
export async function removeRun(state: StateFolder, id: string): Promise<void> {
  await rm(rejectedRowsPath(state, id), { force: true });
  await rm(runLogPath(state, id), { force: true });
}

export async function readRun(state: StateFolder, id: string): Promise<RunState> {
  const run = await FollowedRun.open(runLogPath(state, id));
  await run.catchUp();
  return run.state;
}
