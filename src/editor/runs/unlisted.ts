import { rmSync } from 'node:fs';
import { runLogPath } from '../../core/runs/history';
import type { Run } from '../../core/runs/run';

const unlisted = new Set<string>();

/** Keeps a run that the user didn't ask for out of the history and the log. Call it as soon as the run is made. */
export function unlist(run: Run): void {
  unlisted.add(run.id);
  run.onEvent(({ type }) => {
    // The log is still empty, so no window has listed it, and a crash leaves nothing behind.
    if (type === 'run-start') rmSync(runLogPath(run.folder, run.id), { force: true });
  });
  void run.done.then(() => unlisted.delete(run.id));
}

export function isUnlisted(id: string): boolean {
  return unlisted.has(id);
}
