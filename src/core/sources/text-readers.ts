import { Failure } from '../../protocol/failure';
import type { SourceColumn } from '../../protocol/source';
import type { TextRow } from '../../protocol/worker';
import { JSON_STRING } from '../sql/export-sql';
import { quoteName, quoteText } from '../sql/quote';
import { fileList, literalPath } from './locations';
import { describeColumns, type Query } from './query';
import { survivesAsDouble } from './text-typing';

export interface TextReader {
  /** A relation over a list of files or a glob, given as SQL. It has `file_index` and `filename` too. */
  read: (files: string) => string;
  columns: SourceColumn[];
  /** The columns that are read as text, and may be something else. */
  untyped: SourceColumn[];
}

// DuckDB looks for quotes only in the first rows, and would take a row that starts with # for a comment.
const CSV_OPTIONS = `all_varchar = true, quote = '"', escape = '"', comment = ''`;
const LONG_NUMBER = String.raw`-?\d[\d.]{15,}(?:[eE][-+]?\d+)?`;

export async function csvReader(query: Query, paths: string[]): Promise<TextReader> {
  const headed: boolean[] = [];
  for (const path of paths) headed.push(await sniff(query, path));
  // A file of one line gives DuckDB nothing to tell a header by.
  const header = headed.includes(true) && paths.length > 1 ? await sharedHeader(query, paths, headed) : '';
  // Uniting columns reads each file once more.
  const single = paths.length === 1 ? fileList(paths) : undefined;
  const read = (files: string): string =>
    `read_csv(${files}, ${CSV_OPTIONS}, allow_quoted_nulls = false, union_by_name = ${files !== single}, hive_partitioning = false${header})`;
  const columns = await describeColumns(query, `FROM ${read(fileList(paths))}`);
  return { read, columns, untyped: columns };
}

async function sharedHeader(query: Query, paths: string[], headed: boolean[]): Promise<string> {
  for (const path of paths.filter((_, place) => !headed[place])) {
    const rows = await query(`FROM read_csv(${fileList([path])}, ${CSV_OPTIONS}, header = true) LIMIT 1`);
    if (rows.length > 0)
      throw new Failure(`${path} seems to have no header row, and other files have one. Read them apart.`);
  }
  return ', header = true';
}

/** Tells whether a file has a header. DuckDB takes any first lines that are narrower than the rest for a title. */
async function sniff(query: Query, path: string): Promise<boolean> {
  const file = quoteText(literalPath(path));
  const [[skipped, separator, hasHeader] = []] = await query(
    `SELECT SkipRows, Delimiter, HasHeader FROM sniff_csv(${file}, ${CSV_OPTIONS})`,
  );
  if (!separator || Number(skipped) === 0) return hasHeader === 'true';
  const asLines = `columns = {'line': 'VARCHAR'}, auto_detect = false, header = false, delim = chr(1), quote = '', strict_mode = false`;
  const lines = await query(`SELECT line FROM read_csv(${file}, ${asLines}) LIMIT ${Number(skipped)}`);
  const isRow = ([line]: TextRow): boolean => (line ?? '').split(separator).filter((field) => field.trim()).length > 1;
  if (!lines.some(isRow)) return hasHeader === 'true';
  throw new Failure(
    `The lines of ${path} up to line ${skipped ?? ''} have another number of fields than the rest. ` +
      `If they are a title, read the file with read_csv('…', skip = ${skipped ?? ''}); if they are rows, with null_padding = true.`,
  );
}

/** DuckDB finds the structure. It would also guess at strings such as 01-02-2024, and round long numbers. */
export async function jsonReader(query: Query, paths: string[]): Promise<TextReader> {
  const files = fileList(paths);
  const whole = 'sample_size = -1, maximum_sample_files = -1, hive_partitioning = false';
  const detected = await describeColumns(query, `FROM read_json(${files}, ${whole})`);
  const unguessed = detected.map((column) => asText(column, /DATE|UUID|TIME\w*( WITH TIME ZONE)?/));
  const rounded = await columnsThatRound(query, files, unguessed);
  const columns = unguessed.map((column) => (rounded.includes(column) ? asText(column, /DOUBLE/) : column));
  const types = columns.map(({ name, type }) => `${quoteText(name)}: ${quoteText(type)}`).join(', ');
  return {
    read: (list) =>
      rounded.length > 0
        ? readWithNumbersQuoted(list, columns)
        : `read_json(${list}, columns = {${types}}, records = 'auto', hive_partitioning = false)`,
    columns,
    untyped: columns.filter(({ type }, place) => type === 'VARCHAR' && detected[place]?.type !== 'VARCHAR'),
  };
}

/** Replaces these types at any depth, and leaves the names of fields alone. */
function asText({ name, type }: SourceColumn, types: RegExp): SourceColumn {
  const namesOrTypes = new RegExp(String.raw`"[^"]*"|\b(${types.source})(?=[[,)]|$)`, 'g');
  return { name, type: type.replace(namesOrTypes, (found) => (found.startsWith('"') ? found : 'VARCHAR')) };
}

async function columnsThatRound(query: Query, files: string, columns: SourceColumn[]): Promise<SourceColumn[]> {
  const withDoubles = columns.filter((column) => asText(column, /DOUBLE|JSON/).type !== column.type);
  const hasRecords = columns.length > 1 || columns[0]?.name !== 'json';
  if (withDoubles.length === 0 || !hasRecords) return [];
  const tests = withDoubles.map(({ name }) => {
    const numbers = `regexp_extract_all(to_json(${quoteName(name)}), ${quoteText(`"(${LONG_NUMBER})"`)}, 1)`;
    return `bool_or(len(list_filter(${numbers}, lambda n: NOT ${survivesAsDouble('n')})) > 0)`;
  });
  const texts = withDoubles.map((column) => asText(column, /DOUBLE/));
  const onlyLong = ` WHERE regexp_matches(json, ${quoteText(LONG_NUMBER)})`;
  const [found = []] = await query(`SELECT ${tests.join(', ')} FROM ${readWithNumbersQuoted(files, texts, onlyLong)}`);
  return withDoubles.filter((_, place) => found[place] === 'true');
}

/** DuckDB's parser has rounded a number before any type applies, so long ones are made strings first. */
function readWithNumbersQuoted(files: string, columns: SourceColumn[], where = ''): string {
  // A match is a string or a number. JSON has no raw control character, so one can mark where the number is.
  const marked = String.raw`regexp_replace(json, ${quoteText(`(${JSON_STRING})|(${LONG_NUMBER})`)}, '\1' || chr(1) || '\2' || chr(1), 'g')`;
  const quoted = `replace(replace(${marked}, chr(1) || chr(1), ''), chr(1), '"')`;
  const structure = JSON.stringify(Object.fromEntries(columns.map(({ name, type }) => [name, type])));
  return `(SELECT unnest(json_transform(${quoted}, ${quoteText(structure)})), file_index, filename
    FROM read_json_objects(${files}, format = 'auto', hive_partitioning = false)${where})`;
}
