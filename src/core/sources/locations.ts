import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, relative, resolve, sep } from 'node:path';
import type { SourceFormat } from '../../protocol/source';
import { quoteList } from '../sql/quote';

const GLOB_MARK = /[*?[{]/;
const EXTENSIONS: [SourceFormat, RegExp][] = [
  ['parquet', /\.(parquet|parq|pq)$/i],
  ['csv', /\.(csv|tsv)(\.(gz|zst))?$/i],
  ['json', /\.(json|jsonl|ndjson)(\.(gz|zst))?$/i],
];

export function formatByName(path: string): SourceFormat | undefined {
  return EXTENSIONS.find(([, extension]) => extension.test(path))?.[0];
}

export function absolutePath(path: string, folder: string): string {
  return resolve(folder, path.replace(/^~(?=$|[\\/])/, homedir));
}

/** A location is a glob only past the part of it that exists, so `report[1].parquet` is that very file. */
export function splitGlob(location: string): { base: string; pattern?: string } {
  let base = location;
  while (!existsSync(base) && dirname(base) !== base) base = dirname(base);
  const pattern = relative(base, location).split(sep).join('/');
  return GLOB_MARK.test(pattern) ? { base, pattern } : { base: location };
}

/** Whether a string or a quoted name in a table's place means files, and not a table. */
export function namesDataFiles(path: string, location: string, isString: boolean): boolean {
  return formatByName(path) !== undefined || (isString && (/[\\/*]/.test(path) || existsSync(location)));
}

/** A path that DuckDB, which takes every path as a glob, reads as just this file. */
export function literalPath(path: string): string {
  return path.replace(/[*?[]/g, '[$&]');
}

/** SQL for a list of just these files. */
export function fileList(paths: string[]): string {
  return quoteList(paths.map(literalPath));
}

/** A file, folder or glob as DuckDB's own readers take it. */
export function readablePath(location: string): string {
  const { base, pattern } = splitGlob(location);
  return pattern ? `${literalPath(base)}/${pattern}` : literalPath(base);
}
