import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import path from 'node:path';

const pending: (() => void)[] = [];

process.on('exit', () => {
  // Newest first: a server must die before its folder is removed.
  for (const cleanUp of pending.splice(0).reverse()) {
    try {
      cleanUp();
    } catch (error) {
      console.error('Could not clean up:', error);
    }
  }
});

// Node skips 'exit' listeners when a signal ends it.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

/** Runs `cleanUp` when this process ends, whether normally, by an error or by a signal. */
export function atExit(cleanUp: () => void): void {
  pending.push(cleanUp);
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** An empty folder that is removed when this process ends. */
export function tempFolder(label = 'temp'): string {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), `lakedeck-${label}-`)));
  atExit(() => removeFolder(folder));
  return folder;
}
