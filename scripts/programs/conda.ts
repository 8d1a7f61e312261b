import { existsSync } from 'node:fs';
import path from 'node:path';
import { removeFolder } from '../support/cleanup';
import { toolsFolder } from '../support/paths';
import { run } from '../support/run';
import { findOnPath, installing, ProgramUnavailable } from './program';

/** The folder of a conda-forge environment in the tools cache that has `bin/<program>`, created if need be. */
export async function condaEnvironment(name: string, packages: string[], program: string): Promise<string> {
  const prefix = path.join(toolsFolder, name);
  if (existsSync(path.join(prefix, 'bin', program))) return prefix;

  const conda = findOnPath('micromamba', 'mamba', 'conda');
  if (!conda)
    throw new ProgramUnavailable(`${program} is not on PATH, nor is micromamba, mamba or conda to install it.`);

  await installing(`${packages.join(' and ')} from conda-forge into ${prefix}`, async () => {
    removeFolder(prefix);
    try {
      await run(conda, ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages]);
    } catch (error) {
      // An environment can't be built aside and renamed, and half of one would pass for installed.
      removeFolder(prefix);
      throw error;
    }
  });
  return prefix;
}
