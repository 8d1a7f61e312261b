import which from 'which';

export interface Program {
  path: string;
  /** Variables to add to the environment when running it. */
  env?: NodeJS.ProcessEnv;
}

/** A program is not on this machine and could not be installed. */
export class ProgramUnavailable extends Error {}

/** Debian leaves servers out of an ordinary user's PATH. */
const serverFolders = process.platform === 'win32' ? '' : ':/usr/local/sbin:/usr/sbin';

export function findAllOnPath(...names: string[]): string[] {
  const options = { all: true, nothrow: true, path: `${process.env.PATH ?? ''}${serverFolders}` } as const;
  return names.flatMap((name) => which.sync(name, options) ?? []);
}

export function findOnPath(...names: string[]): string | undefined {
  return findAllOnPath(...names)[0];
}

/** Runs an installation, announcing it since it may take minutes. Any failure makes the program unavailable. */
export async function installing(what: string, install: () => Promise<unknown>): Promise<void> {
  console.error(`Installing ${what}…`);
  try {
    await install();
  } catch (error) {
    throw new ProgramUnavailable(`Could not install ${what}: ${(error as Error).message}`, { cause: error });
  }
}

export async function ifAvailable<T>(found: Promise<T>): Promise<T | undefined> {
  try {
    return await found;
  } catch (error) {
    if (error instanceof ProgramUnavailable) return undefined;
    throw error;
  }
}
