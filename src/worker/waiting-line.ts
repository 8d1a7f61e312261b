import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';

/** A waiter that has not renewed its place for this long has gone. */
const STALE_MS = 1000;

/**
 * One statement's place at the head of the line for the warehouse, shared by all processes through a small file.
 * Others hold back while it waits, so that a stream of overlapping readers can't starve a writer. It is only
 * about fairness: the lock on the warehouse file is what keeps it whole.
 */
export class PlaceInLine {
  private readonly token = randomUUID();

  constructor(private readonly file: string) {}

  get isBehindAnother(): boolean {
    const head = this.head();
    return head !== undefined && head !== this.token;
  }

  claim(): void {
    writeFileSync(this.file, this.token);
  }

  leave(): void {
    if (this.head() === this.token) rmSync(this.file, { force: true });
  }

  private head(): string | undefined {
    const modified = statSync(this.file, { throwIfNoEntry: false })?.mtimeMs;
    try {
      return modified !== undefined && Math.abs(Date.now() - modified) < STALE_MS
        ? readFileSync(this.file, 'utf8')
        : undefined;
    } catch {
      return undefined; // Its owner has just left.
    }
  }
}
