import { Failure, messageOf } from '../../protocol/failure';
import type { SourceColumn } from '../../protocol/source';
import { quoteText } from '../sql/quote';
import type { DeclaredColumn } from './footer';
import { readParquetSql } from './parquet-scan';
import { describeColumns, type Query } from './query';

export interface FileColumn extends SourceColumn {
  sql: string;
}

/** The columns of files that share a schema, each with the expression that reads it exactly. */
export interface FileSchema {
  /** One of the files, for messages. */
  example: string;
  options: string;
  columns: FileColumn[];
}

const INT96_AS_STRUCT = ", int96_as = 'struct'";

export async function readSchema(query: Query, paths: string[], declared: DeclaredColumn[]): Promise<FileSchema> {
  const [example = ''] = paths;
  try {
    const exactInt96 = await int96Columns(query, paths, declared);
    const options = exactInt96 ? INT96_AS_STRUCT : '';
    const described = await describeColumns(query, `FROM ${readParquetSql([example], options)}`);
    const columns = described.map((column, place): FileColumn => {
      const digits = declared[place]?.wideDecimal;
      if (!digits)
        return {
          ...column,
          sql: `f${place}`,
          ...(column.type.startsWith('STRUCT("date" DATE') && exactInt96?.[place]),
        };
      const problem = `Column ${column.name} of ${example} is a DECIMAL of ${digits} digits, and only 38 can be read exactly. Leave the column out, or write it as text.`;
      return {
        ...column,
        guarded: true,
        sql: `CASE WHEN f${place} IS NOT NULL THEN error(${quoteText(problem)})::${column.type} END`,
      };
    });
    return { example, options, columns };
  } catch (error) {
    throw new Failure(`Can't read ${example} as Parquet: ${messageOf(error)}`);
  }
}

/**
 * DuckDB cuts INT96 to microseconds, unless it is read as a date and a time apart. Where some value has nanoseconds,
 * this gives each INT96 column the type that holds all of its values; otherwise nothing.
 */
async function int96Columns(
  query: Query,
  paths: string[],
  declared: DeclaredColumn[],
): Promise<Partial<FileColumn>[] | undefined> {
  const places = declared.flatMap((column, place) => (column.mayHideNanoseconds ? [place] : []));
  if (places.length === 0) return undefined;
  const anyMatch = async (options: string, pattern: string): Promise<boolean[]> => {
    const tests = places.map((place) => `bool_or(regexp_matches(f${place}::VARCHAR, ${quoteText(pattern)}))`);
    const [row = []] = await query(
      `SELECT ${tests.join(', ')} FROM ${readParquetSql(paths, options, declared.length)}`,
    );
    return row.map((found) => found === 'true');
  };
  // A day number that has overflowed shows as a year BC, and is a fatal error in the other form.
  if ((await anyMatch('', String.raw`\(BC\)`)).includes(true)) return undefined;
  const hasNanoseconds = await anyMatch(INT96_AS_STRUCT, String.raw`:\d\d\.\d{7}`);
  if (!hasNanoseconds.includes(true)) return undefined;
  const isFarOff = await anyMatch(INT96_AS_STRUCT, String.raw`^\{'date': (0|1[0-6]|22[6-9]|2[3-9]|[3-9]|\d{5})`);
  const exact: Partial<FileColumn>[] = [];
  places.forEach((place, index) => {
    const type = !hasNanoseconds[index] ? 'TIMESTAMP' : isFarOff[index] ? 'VARCHAR' : 'TIMESTAMP_NS';
    exact[place] = { type, sql: `(f${place}.date::VARCHAR || ' ' || f${place}.time::VARCHAR)::${type}` };
  });
  return exact;
}
