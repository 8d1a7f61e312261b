import { readFile } from 'node:fs/promises';
import { Failure, messageOf } from '../../protocol/failure';

export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Failure(`${name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error: unknown) => {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new Failure(missing ? `There is no file ${path}.` : `Can't read ${path}: ${messageOf(error)}`);
  });
  return decodeText(bytes, path);
}
