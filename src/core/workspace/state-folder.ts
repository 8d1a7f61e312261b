import { mkdirSync, writeFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '../../protocol/failure';

/** A workspace's `.lakedeck/`, made on first use. */
export class StateFolder {
  readonly path: string;
  readonly warehouseFile: string;

  constructor(root: string) {
    this.path = join(root, '.lakedeck');
    this.warehouseFile = join(this.path, 'warehouse', 'tables.duckdb');
  }

  /** Makes a subfolder, and returns its path. */
  ensure(name: 'runs' | 'rejected' | 'scratch' | 'usage' | 'activity'): string {
    const folder = join(this.path, name);
    const ignoreFile = join(this.path, '.gitignore');
    try {
      mkdirSync(folder, { recursive: true });
      if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, '*\n');
    } catch (error) {
      throw new Failure(`Lakedeck keeps its state in ${this.path}, and can't write there: ${messageOf(error)}`);
    }
    return folder;
  }
}
