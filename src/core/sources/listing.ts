import { existsSync } from 'node:fs';
import { open, readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import pMap from 'p-map';
import picomatch from 'picomatch';
import { Failure, messageOf } from '../../protocol/failure';
import type { SourceFormat } from '../../protocol/source';
import { formatCount } from '../../protocol/wording';
import { absolutePath, formatByName, splitGlob } from './locations';

const MAX_FILES = 1_000_000;
export const OPEN_FILES = 16;

/** What Spark, Hive and Hadoop skip: markers, checksums, and work in progress. `_k=1` and `f=a.tmp` are partitions all the same. */
export const HIDDEN_NAME = String.raw`\.[^/]*|_[^/=]*|[^/=]*(\._COPYING_|\.tmp|\.inprogress|_\$folder\$)`;
const HIDDEN = new RegExp(`^(${HIDDEN_NAME})$`);
const HIVE_DATA_NAME = /^(part-|\d+_\d+)[^.]*$/;
/** Their folders keep the files of earlier versions, which would read as doubled rows. */
const TABLE_FORMATS: [string, RegExp][] = [
  ['Delta Lake', /^_delta_log$/],
  ['Hudi', /^\.hoodie$/],
  ['Iceberg', /\.metadata\.json$/],
];

export interface ListedFile {
  path: string;
  /** The path within the source, with forward slashes. */
  name: string;
  size: number;
  modified: number;
}

export interface Listing {
  location: string;
  format: SourceFormat;
  /** The folder that the files' names start from. */
  base: string;
  files: ListedFile[];
}

/** The path in the first of `folders` where it finds something; else in the first. */
export async function locate(path: string, folders: [string, ...string[]]): Promise<string> {
  const [first, ...others] = [...new Set(folders.map((folder) => absolutePath(path, folder)))] as [string, ...string[]];
  if (others.length === 0) return first;
  for (const location of [first, ...others]) {
    const { base, pattern } = splitGlob(location);
    if (pattern ? (await walk(base, pattern)).length > 0 : existsSync(location)) return location;
  }
  return first;
}

/** The data files of a file, folder or glob, in the order of their names. */
export async function listSource(location: string): Promise<Listing> {
  const { base: start, pattern } = splitGlob(location);
  if (!existsSync(start)) throw new Failure(`There is no file or folder ${location}.`);
  const isFile = (await stat(start)).isFile();
  const base = isFile ? dirname(start) : start;
  // A partition's folder is as much part of the table as the whole.
  for (let folder = base; !isFile && basename(folder).includes('=');) {
    folder = dirname(folder);
    for (const marker of ['_delta_log', '.hoodie'])
      if (existsSync(join(folder, marker))) refuseTableFormat(folder, marker);
  }
  const names = isFile ? [basename(start)] : await walk(base, pattern);
  const found = await pMap(names, (name) => inspect(base, name), { concurrency: OPEN_FILES });
  const formats = [...new Set(found.flatMap(({ format }) => format ?? []))];
  // A named file that is nothing known is taken as Parquet, whose reader then says what is wrong with it.
  const [format = isFile ? 'parquet' : undefined] = formats;
  if (!format)
    throw new Failure(
      pattern ? `No data file matches ${location}.` : `${location} holds no Parquet, CSV or JSON file.`,
    );
  if (formats.length > 1) {
    const examples = formats.map((kind) => found.find((file) => file.format === kind)?.name).join(' and ');
    throw new Failure(
      `${location} holds files of more than one format, such as ${examples}. Choose with a glob, such as **/*.parquet.`,
    );
  }
  // Spark writes an empty text file for a partition without rows; an empty Parquet file is a broken one.
  const files = found.filter((file) => isFile || (file.format && (file.size > 0 || format === 'parquet')));
  if (files.length === 0) throw new Failure(`The files of ${location} are empty.`);
  return { location, format, base, files };
}

async function inspect(base: string, name: string): Promise<ListedFile & { format?: SourceFormat }> {
  const path = join(base, name);
  try {
    const { size, mtimeMs } = await stat(path);
    const isParquet = async (): Promise<boolean> =>
      size > 0 && (HIVE_DATA_NAME.test(basename(name)) || startsAsParquet(path));
    const format = formatByName(name) ?? ((await isParquet()) ? 'parquet' : undefined);
    return { path, name, size, modified: mtimeMs, format };
  } catch (error) {
    throw new Failure(`Can't read ${path}: ${messageOf(error)}`);
  }
}

/** Hive and Trino give their files no extension. */
async function startsAsParquet(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    return (await file.read(Buffer.alloc(4), 0, 4, 0)).buffer.toString('latin1') === 'PAR1';
  } finally {
    await file.close();
  }
}

function refuseTableFormat(folder: string, entry: string): void {
  const format = TABLE_FORMATS.find(([, marker]) => marker.test(entry))?.[0];
  if (!format) return;
  throw new Failure(
    `${folder} belongs to a ${format} table, whose files may hold deleted rows. Export the table to plain Parquet first.`,
  );
}

/** A link such as `latest`, beside what it points to, would give each row twice. */
async function refuseRepeats(base: string, names: string[]): Promise<void> {
  const seen = new Map<string, string>();
  for (const name of names) {
    const real = await realpath(join(base, name)).catch(() => name); // A broken link is named when it is read.
    const other = seen.get(real);
    if (other)
      throw new Failure(`In ${base}, ${other} and ${name} are the same file, through a link. Choose one with a glob.`);
    seen.set(real, name);
  }
}

// Glob libraries pass over a folder that they can't read, which here would lose its rows without a word.
async function walk(base: string, pattern = '**'): Promise<string[]> {
  const matches = picomatch(pattern, { dot: true, noextglob: true });
  const maxDepth = pattern.includes('**') ? Infinity : pattern.split('/').length;
  const names: string[] = [];
  const links = new Set<string>();
  const visit = async (prefix: string, depth: number): Promise<void> => {
    const folder = join(base, prefix);
    const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
      throw new Failure(`Can't read the folder ${folder}: ${messageOf(error)}`);
    });
    for (const entry of entries) {
      refuseTableFormat(folder, entry.name);
      if (HIDDEN.test(entry.name)) continue;
      const name = prefix + entry.name;
      if (entry.isSymbolicLink()) links.add(name);
      const target = entry.isSymbolicLink() && existsSync(join(base, name)) ? await stat(join(base, name)) : entry;
      if (target.isDirectory()) {
        if (depth < maxDepth) await visit(`${name}/`, depth + 1);
      } else if (matches(name) && names.push(name) > MAX_FILES) {
        throw new Failure(`${base} holds more than ${formatCount(MAX_FILES)} files. Take it in parts.`);
      }
    }
  };
  await visit('', 1);
  if (links.size > 0) await refuseRepeats(base, names);
  const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return names
    .map((name) => `${padded(name)}\0${name}`)
    .sort()
    .map((keyed) => keyed.slice(keyed.indexOf('\0') + 1));
}
