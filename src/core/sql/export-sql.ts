import type { ExportFormat } from '../../protocol/results';
import type { SourceColumn } from '../../protocol/source';
import { quoteName, quoteText } from './quote';

/** COPY's options for writing one text column as it is, a row a line. */
export const PLAIN_LINES = "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''";
export const JSON_STRING = String.raw`"(?:[^"\\]|\\.)*"`;

type Column = Pick<SourceColumn, 'name' | 'type'>;

/** What a text file holds of a relation whose columns are `c0`, `c1` and so on: fields for CSV, one line for JSON. */
export function exportFields(columns: Column[], format: ExportFormat): string[] {
  if (format === 'csv')
    return columns.map(({ type }, place) => {
      if (type === 'DOUBLE') return floatText(`c${place}`, type);
      return isNested(type) ? jsonSql(`c${place}`, type) : `c${place}`;
    });
  const used = new Set<string>();
  const members = columns.map(({ name, type }, place) => {
    let key = name;
    for (let repeat = 1; used.has(key); repeat++) key = `${name}_${repeat}`;
    used.add(key);
    return `${quoteText(`${place === 0 ? '{' : ','}${JSON.stringify(key)}:`)}, coalesce(${jsonSql(`c${place}`, type)}, 'null')`;
  });
  return [`concat(${members.join(', ')}, '}')`];
}

/** Writes those fields with exact values. A repeated name gets a number. */
export function exportSql(relation: string, columns: Column[], format: ExportFormat, path: string): string {
  const fields = exportFields(columns, format).map(
    (sql, place) => `${sql} AS ${quoteName(columns[place]?.name ?? '')}`,
  );
  const options = format === 'csv' ? 'FORMAT csv, HEADER true' : PLAIN_LINES;
  return `COPY (SELECT ${fields.join(', ')} FROM ${relation}) TO ${quoteText(path)} (${options}, COMPRESSION none)`;
}

export function isNested(type: string): boolean {
  return /^(STRUCT|MAP|UNION|TUPLE|VARIANT)|\]$/.test(type);
}

/** DuckDB prints 0.5 as .5 in a type without whole digits. */
export function decimalText(value: string): string {
  return String.raw`regexp_replace(${value}::VARCHAR, '^(-?)\.', '\10.')`;
}

/** The only doubles that DuckDB prints wrongly: 2^81 comes out as 2^82. Its JSON writer gets them right. */
const MISPRINTED_DOUBLES = [81, 91, 807].map((exponent) => 2 ** exponent).join(', ');

/** The shortest digits that read back as the same FLOAT or DOUBLE. */
export function floatText(value: string, type: string): string {
  if (type !== 'DOUBLE') return `${value}::VARCHAR`;
  return `if(abs(${value}) IN (${MISPRINTED_DOUBLES}), to_json(${value})::VARCHAR, ${value}::VARCHAR)`;
}

/** A value as JSON text on one line. JSON has no NaN or infinity, so they become strings. */
export function jsonSql(value: string, type: string): string {
  if (type === 'JSON') return `regexp_replace(${value}::VARCHAR, '[\\r\\n]', ' ', 'g')`;
  if (/^DECIMAL\([\d, ]+\)$/.test(type)) return decimalText(value);
  if (type === 'FLOAT' || type === 'DOUBLE')
    return `CASE WHEN isfinite(${value}) THEN ${floatText(value, type)} ELSE '"' || to_json(${value}) || '"' END`;
  const json = `to_json(${value})::VARCHAR`;
  if (!/FLOAT|DOUBLE|VARIANT/.test(type)) return json;
  const tokens = `regexp_extract_all(${json}, ${quoteText(`${JSON_STRING}|-?Infinity|NaN|.`)})`;
  const quoted = `array_to_string(list_transform(${tokens}, lambda t: if(t IN ('NaN', 'Infinity', '-Infinity'), '"' || t || '"', t)), '')`;
  return `CASE WHEN regexp_matches(${json}, 'NaN|Infinity') THEN ${quoted} ELSE ${json} END`;
}
