import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import path from 'node:path';
import { tempFolder } from '../support/cleanup';
import { cachedFolder } from '../support/cached-folder';
import { toolsFolder } from '../support/paths';
import { run } from '../support/run';
import { findOnPath, installing, ProgramUnavailable } from './program';

const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive', LC_ALL: 'C' };

/**
 * A folder in the tools cache that holds the files of `packages` and of the dependencies this machine lacks.
 * Unpacking needs no root, starts no service and leaves the system as it is.
 */
export async function unpackDebianPackages(name: string, packages: string[]): Promise<string> {
  const root = path.join(toolsFolder, name);
  if (existsSync(root)) return root;

  requireApt(packages);
  await installing(`${packages.join(' and ')} from Debian's packages into ${root}`, () =>
    cachedFolder(root, async (folder) => {
      for (const archive of await download(packages)) await run('dpkg', ['-x', archive, folder]);
    }),
  );
  return root;
}

/** Installs system-wide, for programs that only work from their usual place. */
export async function installDebianPackages(packages: string[]): Promise<void> {
  requireApt(packages);
  if (process.getuid?.() !== 0) throw new ProgramUnavailable(`Run: sudo apt-get install ${packages.join(' ')}`);
  await installing(`${packages.join(' and ')} from Debian's packages`, async () => {
    await run('apt-get', ['update'], { env });
    await run('apt-get', ['install', '-y', '--no-install-recommends', ...packages], { env });
  });
}

/** The environment in which an unpacked program finds the libraries unpacked with it. */
export function unpackedLibraries(root: string): NodeJS.ProcessEnv {
  const architecture = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`;
  const folders = ['usr/lib', 'lib'].map((lib) => path.join(root, lib, architecture));
  return { LD_LIBRARY_PATH: folders.join(path.delimiter) };
}

function requireApt(packages: string[]): void {
  if (!findOnPath('apt-get')) throw new ProgramUnavailable(`${packages[0]} is missing, and so is apt-get to fetch it.`);
}

async function download(packages: string[]): Promise<string[]> {
  const folder = tempFolder('apt');
  await mkdir(path.join(folder, 'lists', 'partial'), { recursive: true });
  // Package lists of our own: the system's may be stale, and only root can refresh them.
  const own = ['-o', `Dir::State::Lists=${path.join(folder, 'lists')}`, '-o', `Dir::Cache=${folder}`];
  const apt = (...args: string[]) => run('apt-get', [...own, ...args], { cwd: folder, env });

  await apt('update');
  const plan = await apt('install', '--simulate', '--no-install-recommends', ...packages);
  const missing = plan.match(/(?<=^Inst )\S+/gm) ?? [];
  await apt('download', ...new Set([...packages, ...missing]));
  return (await readdir(folder)).filter((file) => file.endsWith('.deb')).map((file) => path.join(folder, file));
}
