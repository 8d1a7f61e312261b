import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename } from 'node:fs/promises';
import path from 'node:path';
import { atExit, removeFolder } from './cleanup';

/** Creates `folder` with `fill` unless it exists. It appears whole or not at all, even when processes race. */
export async function cachedFolder(folder: string, fill: (emptyFolder: string) => Promise<unknown>): Promise<string> {
  if (existsSync(folder)) return folder;

  await mkdir(path.dirname(folder), { recursive: true });
  const partial = await mkdtemp(`${folder}.partial-`);
  atExit(() => removeFolder(partial));
  await fill(partial);
  try {
    await rename(partial, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  }
  return folder;
}
