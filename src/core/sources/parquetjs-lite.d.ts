declare module 'parquetjs-lite' {
  /** Converts to a number. */
  type Int64 = { valueOf(): number } | number;

  export interface SchemaElement {
    name: string;
    type: number | null;
    num_children: number | null;
    precision: number | null;
  }

  export interface FileMetaData {
    schema: SchemaElement[];
    row_groups: {
      num_rows: Int64;
      total_byte_size: Int64;
      columns: { meta_data: { total_compressed_size: Int64 } | null }[];
    }[];
    key_value_metadata: { key: string }[] | null;
  }

  export class ParquetEnvelopeReader {
    constructor(read: (offset: number, length: number) => Promise<Buffer>, close: () => void, size: number);
    readFooter(): Promise<FileMetaData>;
  }
}
