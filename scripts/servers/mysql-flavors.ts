import { createHash } from 'node:crypto';
import path from 'node:path';
import { findMariadb } from '../programs/mariadb';
import { findMysql } from '../programs/mysql';
import type { Program } from '../programs/program';
import { cachedFolder } from '../support/cached-folder';
import { toolsFolder } from '../support/paths';
import { run } from '../support/run';

export type Flavor = 'mysql' | 'mariadb';

export interface Installation {
  program: Program;
  /** The arguments that every start of this server begins with. */
  args: string[];
  /** An initialised data folder, to be copied: that takes a fraction of the time of initialising. */
  template: string;
}

/** Both servers refuse to run as root unless told to. */
const asCurrentUser = process.getuid?.() === 0 ? ['--user=root'] : [];

export function prepareInstallation(flavor: Flavor): Promise<Installation> {
  return flavor === 'mysql' ? prepareMysql() : prepareMariadb();
}

async function prepareMysql(): Promise<Installation> {
  const program = await findMysql();
  const args = ['--no-defaults', ...asCurrentUser, '--mysqlx=OFF', '--secure-file-priv=NULL'];
  const template = await cachedFolder(await templateFolder(program), (folder) =>
    run(program.path, [...args, '--initialize-insecure', `--datadir=${folder}`]),
  );
  return { program, args, template };
}

async function prepareMariadb(): Promise<Installation> {
  const program = await findMariadb();
  const args = ['--no-defaults', ...asCurrentUser, `--basedir=${program.baseFolder}`];
  const template = await cachedFolder(await templateFolder(program), (folder) =>
    run(program.installDb, [...args, `--datadir=${folder}`, '--skip-test-db', '--skip-name-resolve'], {
      env: { ...process.env, ...program.env },
    }),
  );
  return { program, args, template };
}

/** A data folder only suits the server version that made it. */
async function templateFolder(program: Program): Promise<string> {
  const version = await run(program.path, ['--no-defaults', '--version'], { env: { ...process.env, ...program.env } });
  return path.join(toolsFolder, 'data-templates', createHash('sha256').update(version).digest('hex').slice(0, 16));
}
