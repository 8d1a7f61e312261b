import type { SourceColumn } from '../../protocol/source';
import { quoteList, quoteName, quoteText } from '../sql/quote';
import type { Listing } from './listing';
import { liveFiles } from './live-files';
import { literalPath } from './locations';
import { partitionColumns, partitionSql } from './partition-columns';
import { describeColumns, type Query } from './query';
import { typeTextColumns } from './text-typing';

export interface TextSource {
  relation: string;
  /** For a stored query: it lists the files anew each time. */
  liveRelation: string;
}

// DuckDB looks for quotes only in the first rows, and would take a row that starts with # for a comment.
const CSV_OPTIONS = `all_varchar = true, quote = '"', escape = '"', comment = ''`;
const JSON_OPTIONS = 'sample_size = -1, maximum_sample_files = -1';

/** CSV or JSON. DuckDB finds the dialect and the columns; which type a column gets is Lakedeck's rule. */
export async function describeText(query: Query, listing: Listing): Promise<TextSource> {
  const files = quoteList(listing.files.map(({ path }) => literalPath(path)));
  const { read, columns, untyped } =
    listing.format === 'csv' ? await csvReader(query, files) : await jsonReader(query, files);
  const names = untyped.map(({ name }) => quoteName(name));
  const typed = await typeTextColumns(query, read(files), names);
  const typedByName = new Map(names.map((name, place) => [name, typed[place]]));
  const select = (form: 'sql' | 'guardedSql'): string[] =>
    columns.map(({ name }) => quoteName(name)).map((name) => `${typedByName.get(name)?.[form] ?? name} AS ${name}`);

  const partitions = partitionColumns(listing, columns);
  const fromFolders = partitions.columns.map(
    ({ name, type }, place) =>
      `${partitionSql(
        type,
        partitions.values.map((values) => values[place] ?? null),
      )} AS ${quoteName(name)}`,
  );
  const live = liveFiles(listing, partitions.columns);
  return {
    relation: `(SELECT ${[...select('sql'), ...fromFolders].join(', ')} FROM ${read(files)})`,
    liveRelation: `(SELECT ${[...select('guardedSql'), ...live.partitions].join(', ')} FROM ${read(live.glob)}${live.where})`,
  };
}

interface Reader {
  read: (files: string) => string;
  columns: SourceColumn[];
  /** The columns that are read as text, and may be something else. */
  untyped: SourceColumn[];
}

async function csvReader(query: Query, files: string): Promise<Reader> {
  const read = (paths: string): string =>
    `read_csv(${paths}, ${CSV_OPTIONS}, union_by_name = true, hive_partitioning = false)`;
  const columns = await describeColumns(query, `FROM ${read(files)}`);
  return { read, columns, untyped: columns };
}

async function jsonReader(query: Query, files: string): Promise<Reader> {
  const detected = await describeColumns(query, `FROM read_json(${files}, ${JSON_OPTIONS}, hive_partitioning = false)`);
  // DuckDB would round long numbers to a DOUBLE, and guess at dates such as 01-02-2024.
  const isGuess = ({ type }: SourceColumn): boolean => /^(DOUBLE|DATE|TIME.*|UUID)$/.test(type);
  const types = detected.map(
    (column) => `${quoteText(column.name)}: ${quoteText(isGuess(column) ? 'VARCHAR' : column.type)}`,
  );
  const read = (paths: string): string =>
    `read_json(${paths}, columns = {${types.join(', ')}}, records = 'auto', hive_partitioning = false)`;
  return { read, columns: detected, untyped: detected.filter(isGuess) };
}
