import { sep } from 'node:path';
import { unescape } from 'node:querystring';
import type { SourceColumn } from '../../protocol/source';
import { quoteList } from '../sql/quote';
import type { Listing } from './listing';

export interface PartitionColumns {
  columns: SourceColumn[];
  /** For each file, a value for each column. */
  values: (string | null)[][];
}

const KEY_VALUE = /^([^=]+)=(.*)$/s;

/** The columns that `key=value` folders add. A column that the files hold themselves stays theirs. */
export function partitionColumns({ base, files }: Listing, fileColumns: SourceColumn[]): PartitionColumns {
  const parents = base.split(sep);
  const inherited = parents.slice(parents.findLastIndex((folder) => !KEY_VALUE.test(folder)) + 1);
  const own = new Set(fileColumns.map(({ name }) => name.toLowerCase()));
  const names = new Map<string, string>();
  const byFile = files.map((file) => {
    const values = new Map<string, string>();
    for (const folder of [...inherited, ...file.name.split('/').slice(0, -1)]) {
      const [, name, value] = KEY_VALUE.exec(folder)?.map((part) => unescape(part)) ?? [];
      if (name === undefined || value === undefined || own.has(name.toLowerCase())) continue;
      if (!names.has(name.toLowerCase())) names.set(name.toLowerCase(), name);
      if (value !== '__HIVE_DEFAULT_PARTITION__') values.set(name.toLowerCase(), value);
    }
    return values;
  });
  return {
    columns: [...names].map(([key, name]) => ({
      name,
      type: typeOf(byFile.flatMap((values) => values.get(key) ?? [])),
    })),
    values: byFile.map((values) => [...names.keys()].map((key) => values.get(key) ?? null)),
  };
}

/** A type only where every value reads back as it is written: `month=01` stays text. */
function typeOf(values: string[]): string {
  const all = (test: (value: string) => boolean): boolean => values.length > 0 && values.every(test);
  if (all((value) => /^(0|-?[1-9]\d{0,8})$/.test(value))) return 'INTEGER';
  if (all((value) => /^(0|-?[1-9]\d{0,17})$/.test(value))) return 'BIGINT';
  const isDate = (value: string): boolean =>
    /^[1-9]\d{3}-\d\d-\d\d$/.test(value) &&
    !isNaN(Date.parse(value)) &&
    new Date(value).toISOString().startsWith(value);
  return all(isDate) ? 'DATE' : 'VARCHAR';
}

/** A partition column of a read of several files. DuckDB skips the files that a filter on it rules out. */
export function partitionSql(type: string, valueByFile: (string | null)[]): string {
  return `(${quoteList(valueByFile)}::${type}[])[file_index::BIGINT + 1]`;
}
