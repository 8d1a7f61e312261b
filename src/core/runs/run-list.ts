import { stat } from 'node:fs/promises';
import pMap from 'p-map';
import { messageOf } from '../../protocol/failure';
import type { StateFolder } from '../workspace/state-folder';
import { FollowedRun } from './followed-run';
import { listRunIds, runLogPath, runsFolder } from './history';

const PAGE_SIZE = 50;
const OPEN_FILES = 8;

/** Some file systems keep times this coarsely, so a folder that changed so recently may have changed again. */
const TIME_GRAIN_MS = 2000;

export type ListedRun = { id: string; run: FollowedRun } | { id: string; problem: string };

/** The newest runs of a workspace. A log is followed while its run goes on; of any other, only the ends are read, once. */
export class RunList {
  runs: ListedRun[] = [];
  /** How many older runs there are. */
  unlisted = 0;
  private limit = PAGE_SIZE;
  private listedVersion?: number;

  constructor(private readonly state: StateFolder) {}

  /** Takes effect at the next refresh. */
  extend(): void {
    this.limit += PAGE_SIZE;
    this.listedVersion = undefined;
  }

  /** Calls must not overlap. A run that is still listed stays the same object. */
  async refresh(): Promise<void> {
    const version = (await stat(runsFolder(this.state)).catch(() => undefined))?.mtimeMs ?? 0;
    if (version !== this.listedVersion) {
      this.listedVersion = Date.now() - version > TIME_GRAIN_MS ? version : undefined;
      await this.list();
    }
    for (const listed of this.runs) {
      // A log that has just been deleted leaves the list at the next refresh.
      if ('run' in listed && listed.run.state.status === 'running') await listed.run.catchUp().catch(() => undefined);
    }
  }

  private async list(): Promise<void> {
    const ids = await listRunIds(this.state);
    const known = new Map(this.runs.map((listed) => [listed.id, listed]));
    const shown = ids.slice(0, this.limit);
    const runs = await pMap(shown, async (id) => known.get(id) ?? this.read(id), { concurrency: OPEN_FILES });
    this.runs = runs.filter((listed) => listed !== undefined);
    this.unlisted = ids.length - shown.length;
  }

  private async read(id: string): Promise<ListedRun | undefined> {
    const path = runLogPath(this.state, id);
    const file = await stat(path).catch(() => undefined);
    // Its first event is about to be written.
    if (!file?.size) return undefined;
    try {
      const run = await FollowedRun.open(path);
      await run.skipToEnd();
      return { id, run };
    } catch (error) {
      return { id, problem: messageOf(error) };
    }
  }
}
