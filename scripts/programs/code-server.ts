import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { once } from '../support/once';
import { condaEnvironment } from './conda';
import { findOnPath, type Program } from './program';

export interface CodeServerProgram extends Program {
  /** Arguments that come before code-server's own. */
  args: string[];
}

export const findCodeServer = once(async (): Promise<CodeServerProgram> => {
  const onPath = findOnPath('code-server');
  if (!onPath) return inConda(await condaEnvironment('code-server', ['code-server=4.114'], 'code-server'));

  const prefix = path.resolve(realpathSync(onPath), '..', '..');
  return existsSync(path.join(prefix, 'conda-meta')) ? inConda(prefix) : { path: onPath, args: [] };
});

/** conda-forge's launcher splits arguments at spaces and takes any `node` on PATH, so go around it. */
function inConda(prefix: string): CodeServerProgram {
  return { path: path.join(prefix, 'bin', 'node'), args: [path.join(prefix, 'share/code-server/out/node/entry.js')] };
}
