import { existsSync, statSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isGone, thisProcess } from '../../workspace/owner';

/** A hidden name beside `path`, which tells who made it. */
export function besidePath(path: string, role: 'new' | 'old'): string {
  const { host, pid } = thisProcess();
  return join(dirname(path), `.${basename(path)}.lakedeck-${role}@${pid}@${host}@${process.hrtime.bigint()}`);
}

/** A folder can't be renamed over another, so the old one steps aside first. */
export async function publish(draft: string, path: string): Promise<void> {
  const old = besidePath(path, 'old');
  if (existsSync(path) && statSync(path).isDirectory()) await rename(path, old);
  await rename(draft, path);
  await rm(old, { recursive: true, force: true });
}

/** Clears up after a killed run, and puts an old folder back if that run ended between its two renames. */
export async function recover(path: string): Promise<void> {
  const prefix = `.${basename(path)}.lakedeck-`;
  for (const name of existsSync(dirname(path)) ? await readdir(dirname(path)) : []) {
    const [role, pid, host = ''] = name.slice(prefix.length).split('@');
    if (!name.startsWith(prefix) || !isGone({ host, pid: Number(pid) })) continue;
    const leftover = join(dirname(path), name);
    await (role === 'old' && !existsSync(path)
      ? rename(leftover, path)
      : rm(leftover, { recursive: true, force: true }));
  }
}
