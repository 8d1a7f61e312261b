import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { tempFolder } from '../../scripts/support/cleanup';

export { tempFolder };

/** A temporary folder, removed after the run, that holds `files` under their relative paths. */
export function folderWith(files: Record<string, string | Uint8Array>): string {
  const folder = tempFolder('test');
  for (const [name, contents] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, contents);
  }
  return folder;
}
