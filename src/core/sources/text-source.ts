import { quoteName } from '../sql/quote';
import type { Listing } from './listing';
import { liveFiles } from './live-files';
import { fileList } from './locations';
import { partitionColumns, partitionSql } from './partition-columns';
import type { Query } from './query';
import { csvReader, jsonReader } from './text-readers';
import { typeTextColumns } from './text-typing';

export interface TextSource {
  relation: string;
  /** For a stored query: it lists the files anew each time. */
  liveRelation: string;
}

/** CSV or JSON. DuckDB finds the dialect and the columns; which type a column gets is Lakedeck's rule. */
export async function describeText(query: Query, listing: Listing): Promise<TextSource> {
  const paths = listing.files.map(({ path }) => path);
  const files = fileList(paths);
  const { read, columns, untyped } =
    listing.format === 'csv' ? await csvReader(query, paths) : await jsonReader(query, paths);
  const names = untyped.map(({ name }) => quoteName(name));
  // Where every field is quoted, "" is a missing number; only in text is it a value.
  const typed = await typeTextColumns(
    query,
    read(files),
    names.map((name) => `nullif(${name}, '')`),
  );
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
