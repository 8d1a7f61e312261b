import pMap from 'p-map';
import type { ParquetSource, SourceFile } from '../../protocol/source';
import { readFooter, type DeclaredColumn } from './footer';
import { OPEN_FILES, type Listing } from './listing';
import { mergeSchemas } from './merge-schemas';
import { readSchema, type FileSchema } from './parquet-schema';
import { partitionColumns } from './partition-columns';
import type { Query } from './query';

/** Reads every footer, so a file that is not Parquet is named before any rows are read. */
export async function describeParquet(query: Query, listing: Listing): Promise<ParquetSource> {
  const read = await pMap(listing.files, async (file) => ({ ...file, ...(await readFooter(file)) }), {
    concurrency: OPEN_FILES,
  });
  const groups = new Map<string, { layout: number; paths: string[]; declared: DeclaredColumn[] }>();
  const files = read.map(
    ({ path, name, modified, fingerprint, rowGroups, schemaKey, columns }): Omit<SourceFile, 'partition'> => {
      const group = groups.get(schemaKey) ?? { layout: groups.size, paths: [], declared: columns };
      groups.set(schemaKey, group);
      group.paths.push(path);
      return { path, name, modified, fingerprint, rowGroups, layout: group.layout };
    },
  );
  const schemas: FileSchema[] = [];
  for (const { paths, declared } of groups.values()) schemas.push(await readSchema(query, paths, declared));
  const { columns, layouts } = await mergeSchemas(query, schemas);
  const partitions = partitionColumns(listing, columns);
  return {
    location: listing.location,
    columns: [...columns, ...partitions.columns],
    layouts,
    files: files.map((file, place) => ({ ...file, partition: partitions.values[place] ?? [] })),
  };
}
