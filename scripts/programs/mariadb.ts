import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { once } from '../support/once';
import { unpackDebianPackages, unpackedLibraries } from './debian';
import { findOnPath, type Program } from './program';

export interface Mariadb extends Program {
  baseFolder: string;
  /** The script that creates a data folder. */
  installDb: string;
}

export const findMariadb = once(async (): Promise<Mariadb> => {
  const onPath = findOnPath('mariadbd');
  const installed = onPath && installationOf(realpathSync(onPath));
  if (installed && isComplete(installed)) return installed;

  const root = await unpackDebianPackages('mariadb', ['mariadb-server-core', 'mariadb-client-core']);
  return { ...installationOf(path.join(root, 'usr', 'sbin', 'mariadbd')), env: unpackedLibraries(root) };
});

function installationOf(server: string): Mariadb {
  const baseFolder = path.resolve(server, '..', '..');
  return { path: server, baseFolder, installDb: path.join(baseFolder, 'bin', 'mariadb-install-db') };
}

/** Debian ships the server apart from a helper that the install script calls. */
function isComplete({ baseFolder, installDb }: Mariadb): boolean {
  return existsSync(installDb) && existsSync(path.join(baseFolder, 'bin', 'my_print_defaults'));
}
