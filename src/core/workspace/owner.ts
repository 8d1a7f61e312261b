import { hostname } from 'node:os';

/** The window or command that something in the state folder belongs to. */
export interface Owner {
  host: string;
  pid: number;
}

export function thisProcess(): Owner {
  return { host: hostname(), pid: process.pid };
}

/** An owner on another machine counts as alive, since nothing here can tell. */
export function isGone(owner: Owner): boolean {
  if (owner.host !== hostname()) return false;
  try {
    process.kill(owner.pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
