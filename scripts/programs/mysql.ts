import path from 'node:path';
import { once } from '../support/once';
import { run } from '../support/run';
import { condaEnvironment } from './conda';
import { findAllOnPath, type Program } from './program';

/** MySQL's `mysqld`, 8.4 or later. */
export const findMysql = once(async (): Promise<Program> => {
  for (const candidate of findAllOnPath('mysqld')) {
    if (await isRecentMysql(candidate)) return { path: candidate };
  }
  const prefix = await condaEnvironment('mysql', ['mysql-server=8.4'], 'mysqld');
  return { path: path.join(prefix, 'bin', 'mysqld') };
});

/** MariaDB installs a `mysqld` too. */
async function isRecentMysql(mysqld: string): Promise<boolean> {
  const banner = await run(mysqld, ['--no-defaults', '--version']).catch(() => '');
  const [, major, minor] = /Ver (\d+)\.(\d+)/.exec(banner) ?? [];
  return !banner.includes('MariaDB') && Number(major) * 100 + Number(minor) >= 804;
}
