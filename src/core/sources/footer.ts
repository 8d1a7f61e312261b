import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { ParquetEnvelopeReader, type FileMetaData, type SchemaElement } from 'parquetjs-lite';
import { Failure, messageOf } from '../../protocol/failure';
import type { RowGroup } from '../../protocol/source';
import type { ListedFile } from './listing';

const INT96 = 3;
const SMALLEST_FILE = 12;
const MAX_DECIMAL_DIGITS = 38;

/** What a top-level column declares, at any depth, that DuckDB would read wrongly. */
export interface DeclaredColumn {
  /** The digits of a decimal that is too wide, which DuckDB would round to a DOUBLE. */
  wideDecimal?: number;
  /** It has INT96 timestamps that may hold nanoseconds. Spark's never do. */
  mayHideNanoseconds: boolean;
}

export interface Footer {
  fingerprint: string;
  rowGroups: RowGroup[];
  /** The same for files that read alike. */
  schemaKey: string;
  columns: DeclaredColumn[];
}

export async function readFooter({ path, size }: ListedFile): Promise<Footer> {
  const digest = createHash('sha256').update(`${size}:`);
  let metadata: FileMetaData;
  try {
    if (size < SMALLEST_FILE) throw new Error(size === 0 ? 'it is empty' : 'it is too short');
    const file = await open(path);
    const read = async (offset: number, length: number): Promise<Buffer> => {
      const { buffer } = await file.read(Buffer.alloc(length), 0, length, offset);
      digest.update(buffer);
      return buffer;
    };
    metadata = await new ParquetEnvelopeReader(read, () => undefined, size).readFooter().finally(() => file.close());
  } catch (error) {
    const cause = messageOf(error).replace(
      'not a valid parquet file',
      'it is cut short, encrypted or of another format',
    );
    throw new Failure(`Can't read ${path} as Parquet: ${cause}.`);
  }
  const bySpark = metadata.key_value_metadata?.some(({ key }) => key.startsWith('org.apache.spark.')) ?? false;
  const columns = topLevelColumns(metadata.schema).map((elements) => ({
    wideDecimal: elements.find(({ precision }) => (precision ?? 0) > MAX_DECIMAL_DIGITS)?.precision ?? undefined,
    mayHideNanoseconds: !bySpark && elements.some(({ type }) => type === INT96),
  }));
  return {
    fingerprint: digest.digest('hex').slice(0, 32),
    // The file's own total can be wrong; its row groups' counts are what readers use.
    rowGroups: metadata.row_groups.map((group) => ({
      rows: Number(group.num_rows),
      bytes: group.columns.reduce((sum, { meta_data }) => sum + Number(meta_data?.total_compressed_size ?? 0), 0),
      uncompressedBytes: Number(group.total_byte_size),
    })),
    schemaKey: createHash('sha256')
      .update(JSON.stringify([metadata.schema.slice(1), columns]))
      .digest('hex'),
    columns,
  };
}

/** The schema is a tree listed depth first, with the root in front. */
function topLevelColumns(schema: SchemaElement[]): SchemaElement[][] {
  const columns: SchemaElement[][] = [];
  let unread = 0;
  for (const element of schema.slice(1)) {
    if (unread === 0) columns.push([]);
    else unread--;
    columns.at(-1)?.push(element);
    unread += element.num_children ?? 0;
  }
  return columns;
}
