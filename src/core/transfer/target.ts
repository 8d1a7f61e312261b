import { extname } from 'node:path';
import { Failure } from '../../protocol/failure';
import type { MysqlAddress } from '../../protocol/mysql';
import { isMysqlUrl, parseAddress } from '../mysql/address';
import { absolutePath } from '../sources/locations';
import { readConfig } from '../workspace/config';
import type { TransferSpec } from './spec';

export const WAREHOUSE = 'warehouse';

export type FileFormat = 'parquet' | 'csv' | 'jsonl' | 'folder';

export type Target =
  | { kind: 'mysql'; address: MysqlAddress; table: string }
  | { kind: 'warehouse'; table: string }
  | { kind: 'files'; path: string; format: FileFormat };

/** Returns the address to use, with its password. `connection` is its name, where it has one. */
export type Credentials = (address: MysqlAddress, connection?: string) => Promise<MysqlAddress>;

export interface TargetLookup {
  root: string;
  folder: string;
  credentials: Credentials;
  /** A whole URL for a connection's name, which takes the place of the workspace's. */
  urlOf?: (connection: string) => string | undefined;
}

const FORMATS: Record<string, FileFormat> = {
  '': 'folder',
  '.parquet': 'parquet',
  '.csv': 'csv',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
};

export async function resolveTarget(
  spec: TransferSpec,
  { root, folder, credentials, urlOf }: TargetLookup,
): Promise<Target> {
  const { to } = spec;
  const table = (): string => {
    if (spec.partitionBy) throw new Failure('partitionBy is for a folder of Parquet, not for a table.');
    if (spec.table) return spec.table;
    throw new Failure('Name the target table, with --table or "table".');
  };
  if (isMysqlUrl(to)) return { kind: 'mysql', table: table(), address: await credentials(parseAddress(to, folder)) };
  if (to === WAREHOUSE) return { kind: 'warehouse', table: table() };
  if (looksLikeUrl(to)) throw new Failure("A target's URL starts with mysql://.");

  const given = urlOf?.(to);
  if (given) return { kind: 'mysql', table: table(), address: await credentials(parseAddress(given, root), to) };
  const connections = new Map(Object.entries((await readConfig(root)).connections));
  const saved = connections.get(to);
  if (saved) {
    const address = parseAddress(saved.url, root);
    if (address.password)
      throw new Failure(`The URL of connection ${to} holds a password. Take it out of lakedeck.json.`);
    return { kind: 'mysql', table: table(), address: await credentials(address, to) };
  }

  if (!/[\\/]/.test(to) && !extname(to)) {
    const known = [...connections.keys(), WAREHOUSE].join(', ');
    throw new Failure(
      `There is no connection "${to}". The names are: ${known}. For a folder of Parquet, write ./${to}.`,
    );
  }
  if (spec.table ?? spec.key) {
    throw new Failure(
      'The target is a path, which has no table or key. A database is a connection’s name or a mysql:// URL.',
    );
  }
  const format = /[\\/]$/.test(to) ? 'folder' : FORMATS[extname(to).toLowerCase()];
  if (!format)
    throw new Failure(
      `A target file ends in .parquet, .csv or .jsonl, and a folder in a slash or nothing; not ${extname(to)}.`,
    );
  return { kind: 'files', path: absolutePath(to, folder), format };
}

/** The spec as a log may hold it, also when it is a wrong one. */
export function withoutPassword(spec: TransferSpec): TransferSpec {
  return { ...spec, from: redact(spec.from), to: redact(spec.to) };
}

/** Whether the text is meant as a server's address, in any form, and not as a path. */
export function looksLikeUrl(text: string): boolean {
  return /:\/\/|^[^\\/:]+:(?![\\/]).*@/s.test(text);
}

function redact(text: string): string {
  if (!looksLikeUrl(text)) return text;
  const [, start = '', rest] = /^((?:[^/]*:\/\/|(?![^/]*:\/\/))[^:/]*):.*(@.*)$/s.exec(text) ?? [];
  return (rest ? start + rest : text).replace(/([?&;]p(?:ass(?:word)?|wd)=).*/is, '$1');
}
