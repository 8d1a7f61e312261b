import { mkdtempSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isGone, thisProcess } from '../workspace/owner';
import type { StateFolder } from '../workspace/state-folder';

/** Makes a cluster's temporary folder. Its name tells the owner, so that what a killed one left can be swept up. */
export function makeScratch(state: StateFolder): string {
  const parent = state.ensure('scratch');
  const { host, pid } = thisProcess();
  sweep(parent).catch(() => undefined); // The next start tries again.
  return mkdtempSync(join(parent, `${pid}@${host}@`));
}

export function removeScratch(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

async function sweep(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const [pid, host] = name.split('@');
    if (host && isGone({ host, pid: Number(pid) })) await removeScratch(join(parent, name));
  }
}
