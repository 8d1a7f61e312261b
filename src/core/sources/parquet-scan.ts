import type { Layout, ParquetSource, Piece, SourceFile } from '../../protocol/source';
import { quoteName } from '../sql/quote';
import { fileList } from './locations';
import { partitionSql } from './partition-columns';

/** With a `width`, the columns are called `f0`, `f1` and so on, so that none hides `file_row_number`. */
export function readParquetSql(paths: string[], options: string, width?: number): string {
  const call = `read_parquet(${fileList(paths)}, hive_partitioning = false${options})`;
  return width ? `${call} AS f(${Array.from({ length: width }, (_, place) => `f${place}`).join(', ')})` : call;
}

export function rowsOf(file: SourceFile): number {
  return file.rowGroups.reduce((sum, group) => sum + group.rows, 0);
}

export function wholeFiles(source: ParquetSource): Piece[] {
  return source.files.map((file, place) => ({ file: place, start: 0, end: rowsOf(file) }));
}

export function countRows(pieces: Piece[]): number {
  return pieces.reduce((sum, { start, end }) => sum + end - start, 0);
}

export function fileOf(source: ParquetSource, piece: Piece): SourceFile {
  const file = source.files[piece.file];
  if (!file) throw new RangeError(`The source has no file ${piece.file}.`);
  return file;
}

/**
 * A relation of the pieces' rows in order. The source's columns are `c0`, `c1` and so on;
 * `file_at` is the place of a row's file in the source, and `row_at` its place in that file.
 */
export function scanSql(source: ParquetSource, pieces: Piece[]): string {
  const isWhole = (piece: Piece): boolean => piece.end - piece.start === rowsOf(fileOf(source, piece));
  const reads: [Piece, ...Piece[]][] = [];
  for (const piece of pieces) {
    const read = reads.at(-1);
    const joins =
      read && isWhole(read[0]) && isWhole(piece) && fileOf(source, read[0]).layout === fileOf(source, piece).layout;
    if (joins) read.push(piece);
    else reads.push([piece]);
  }
  const selects = reads.map((read) => {
    const [first] = read;
    const files = read.map((piece) => fileOf(source, piece));
    const { options, width, expressions } = source.layouts[fileOf(source, first).layout] as Layout;
    const partitions = source.columns.slice(expressions.length).map(({ type }, place) =>
      partitionSql(
        type,
        files.map((file) => file.partition[place] ?? null),
      ),
    );
    const columns = [...expressions, ...partitions].map((sql, place) => `${sql} AS c${place}`);
    const position = `([${read.map(({ file }) => file).join(', ')}])[file_index::BIGINT + 1] AS file_at, file_row_number AS row_at`;
    const range = isWhole(first) ? '' : ` WHERE file_row_number >= ${first.start} AND file_row_number < ${first.end}`;
    return `SELECT ${columns.join(', ')}, ${position} FROM ${readParquetSql(
      files.map(({ path }) => path),
      options,
      width,
    )}${range}`;
  });
  return `(${selects.join(' UNION ALL ')})`;
}

/** The whole source under its own column names. */
export function parquetRelation(source: ParquetSource): string {
  const [layout, ...others] = source.layouts;
  const isPlain = others.length === 0 && source.columns.every((_, place) => layout?.expressions[place] === `f${place}`);
  // A bare call keeps DuckDB's hidden columns, such as filename.
  if (layout && isPlain)
    return readParquetSql(
      source.files.map(({ path }) => path),
      layout.options,
    );
  const columns = source.columns.map(({ name }, place) => `c${place} AS ${quoteName(name)}`);
  return `(SELECT ${columns.join(', ')} FROM ${scanSql(source, groupedByLayout(source))})`;
}

/** Files whose schemas alternate would each need a read of their own. */
export function groupedByLayout(source: ParquetSource, pieces = wholeFiles(source)): Piece[] {
  return pieces.toSorted((a, b) => fileOf(source, a).layout - fileOf(source, b).layout);
}
