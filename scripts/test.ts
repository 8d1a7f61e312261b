import { existsSync } from 'node:fs';
import path from 'node:path';
import { build } from './build';
import { runMain } from './support/main';
import { projectRoot } from './support/paths';
import { runInForeground } from './support/run';

/** Quickest first. test/host is missing because test/editor runs it, inside an extension host. */
const suiteFolders = ['test/core', 'test/cli', 'test/transfer', 'test/editor'];

const filterFlags = ['--grep', '-g', '--fgrep', '-f'];

function namesFiles(args: string[]): boolean {
  return args.some((arg, index) => /^(\.\/)?test\b|\.ts$/.test(arg) && !filterFlags.includes(args[index - 1] ?? ''));
}

runMain(async () => {
  await build();
  const args = process.argv.slice(2);
  const folders = namesFiles(args) ? [] : suiteFolders.filter((folder) => existsSync(path.join(projectRoot, folder)));
  const strictness = process.env.CI === 'true' ? ['--forbid-only'] : [];
  const mocha = [require.resolve('mocha/bin/mocha.js'), '--fail-zero', ...strictness, ...folders, ...args];
  process.exitCode = await runInForeground(process.execPath, mocha, { cwd: projectRoot });
});
