export type SourceFormat = 'parquet' | 'csv' | 'json';

export interface SourceColumn {
  name: string;
  /** DuckDB's name for the type. */
  type: string;
  /** Reading the column fails on a value that its type can't hold. */
  guarded?: boolean;
}

export interface RowGroup {
  rows: number;
  /** The size in the file. */
  bytes: number;
  uncompressedBytes: number;
}

export interface SourceFile {
  path: string;
  /** The path within the source, for messages. */
  name: string;
  modified: number;
  /** Made from the size and the footer, so a copy has the same one. */
  fingerprint: string;
  rowGroups: RowGroup[];
  /** The place of the file's schema in `ParquetSource.layouts`. */
  layout: number;
  /** The values of the source's partition columns, from `key=value` folders. */
  partition: (string | null)[];
}

/** How to read the files that share a schema. */
export interface Layout {
  /** Further arguments of `read_parquet`. */
  options: string;
  /** The number of columns in the file; expressions call them `f0`, `f1` and so on. */
  width: number;
  /** An expression for each of the source's columns, but for the partition columns. */
  expressions: string[];
}

export interface ParquetSource {
  /** The absolute file, folder or glob. */
  location: string;
  /** Those of the files, then the partition columns. */
  columns: SourceColumn[];
  layouts: Layout[];
  files: SourceFile[];
}

/** Rows `start` up to, but without, `end` of the file at a place in `ParquetSource.files`. */
export interface Piece {
  file: number;
  start: number;
  end: number;
}
