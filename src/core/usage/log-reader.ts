import { createReadStream, existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { engineEventSchema, type EngineEvent } from '../../protocol/engine-events';
import { Turns } from '../turns';
import type { StateFolder } from '../workspace/state-folder';
import { logName, type EngineLog } from './engine-logs';

export const ACTIVITY_DAYS = 7;
const DAY_MS = 86_400_000;

/** Follows one of the workspace's shared engine logs, and reads only what is new each time. */
export class EngineLogReader {
  private readonly offsets = new Map<string, number>();
  private readonly turns = new Turns();
  private readonly folder: string;

  /** Files that end before `since` are passed over. */
  constructor(
    state: StateFolder,
    private readonly log: EngineLog,
    private readonly since = 0,
  ) {
    this.folder = join(state.path, log);
  }

  readNew(): Promise<EngineEvent[]> {
    return this.turns.take(async () => {
      const first = logName(this.log, new Date(this.since).toISOString());
      const events: EngineEvent[][] = [];
      for (const name of await listLogs(this.folder)) if (name >= first) events.push(await this.readOn(name));
      return events.flat();
    });
  }

  private async readOn(name: string): Promise<EngineEvent[]> {
    const [path, start] = [join(this.folder, name), this.offsets.get(name) ?? 0];
    if ((await stat(path)).size <= start) return [];
    const bytes = await buffer(createReadStream(path, { start }));
    const lines = bytes.toString().split('\n').map(parseLine);
    // The last line may still be being written.
    this.offsets.set(name, start + (lines.at(-1) ? bytes.length : Math.max(0, bytes.lastIndexOf('\n'))));
    return lines.filter((event) => event !== undefined);
  }
}

function parseLine(line: string): EngineEvent | undefined {
  try {
    return engineEventSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

async function listLogs(folder: string): Promise<string[]> {
  return existsSync(folder) ? (await readdir(folder)).filter((name) => name.endsWith('.jsonl')).sort() : [];
}

export async function pruneActivity(state: StateFolder, now: number): Promise<void> {
  const folder = join(state.path, 'activity');
  const oldest = logName('activity', new Date(now - ACTIVITY_DAYS * DAY_MS).toISOString());
  for (const name of await listLogs(folder)) if (name < oldest) await rm(join(folder, name), { force: true });
}
