// Plain JavaScript, because it runs before any dependency exists.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);
const modifiedAt = (file) => statSync(new URL(file, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// `npm install` writes the lock file a moment after its record of what it installed.
const slackMs = 5000;

if (modifiedAt('node_modules/.package-lock.json') + slackMs < modifiedAt('package-lock.json')) {
  // The shell finds npm.cmd on Windows.
  const { status } = spawnSync('npm ci --include=dev --no-audit --no-fund', {
    cwd: fileURLToPath(root),
    stdio: 'inherit',
    shell: true,
  });
  process.exitCode = status ?? 1;
}
