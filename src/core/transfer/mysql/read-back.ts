import type { MysqlAddress } from '../../../protocol/mysql';
import type { ParquetSource, Piece } from '../../../protocol/source';
import { mysqlName } from '../../mysql/quote';
import type { Attempt } from '../../runs/stage';
import { groupedByLayout } from '../../sources/parquet-scan';
import { presenceSql, readPresence, type Presence } from '../presence';
import type { Design } from './design';
import { fittingRows } from './encoding';
import type { Conversion } from './fit/conversion';
import { comparesLoosely } from './key-checks';

/** A value that may be longer is compared by its digest, since a server builds no line past its packet size. */
const INLINE_BYTES = 1024;

/** One column's values in a form in which the source's and the target's can be compared. */
interface Comparison {
  /** In MySQL: the stored value as a CSV field. */
  read: string;
  /** In DuckDB: the sent value, as that field's text unless `meaning` casts it. */
  sent: string;
  /** In DuckDB: either text as a value that is equal exactly when they mean the same. */
  meaning?: (text: string) => string;
}

export interface ReadBack {
  attempt: Attempt;
  source: ParquetSource;
  address: MysqlAddress;
  design: Design;
  table: string;
}

/**
 * Reads the table's values back, and counts the source's rows that it holds. Rows are matched on `fields`, by default
 * all; `asKey` compares them as loosely as the server's index would.
 */
export async function findPresent(
  { attempt, source, address, design, table }: ReadBack,
  pieces: Piece[],
  { fields = design.fields, asKey = false }: { fields?: Conversion[]; asKey?: boolean } = {},
): Promise<Presence> {
  const comparisons = fields.map((field) => comparisonOf(field, asKey));
  const digest = (textOf: (comparison: Comparison, place: number) => string): string => {
    const parts = comparisons.map((comparison, place) => {
      const text = textOf(comparison, place);
      // A zero date has no meaning, and is not NULL for that.
      return comparison.meaning ? `${comparison.meaning(text)}, (${text}) IS NULL` : text;
    });
    return `hash(${parts.join(', ')})`;
  };
  const rows = fittingRows(source, design.fields, groupedByLayout(source, pieces));
  const line = `CONCAT_WS(',', ${comparisons.map(({ read }) => `IFNULL(${read}, '')`).join(', ')}, '.')`;
  const request = {
    address,
    select: `SELECT ${line} FROM ${mysqlName(table)}${await narrowing(attempt, design, fields, rows)}`,
    width: fields.length + 1,
    digest: digest((_, place) => `t${place}`),
    answer: presenceSql(`SELECT ${digest(({ sent }) => sent)} AS digest FROM ${rows}`, 'FROM target_rows'),
  };
  return readPresence(await attempt.retrying(() => attempt.perform('readBackMysql', request)));
}

/** Leaves out the rows that a whole-number column, at best the key, shows to be others. */
async function narrowing(attempt: Attempt, design: Design, fields: Conversion[], rows: string): Promise<string> {
  const field = [...(design.rowKey?.fields ?? []), ...fields].find(
    (candidate) => fields.includes(candidate) && candidate.columnType.kind === 'number' && candidate.columnType.range,
  );
  if (!field) return '';
  const number = `TRY_CAST(${field.value} AS HUGEINT)`;
  const [[min, max] = []] = await attempt.perform('query', {
    sql: `SELECT min(${number}), max(${number}) FROM ${rows}`,
  });
  const name = mysqlName(field.target);
  return ` WHERE ${name} BETWEEN ${min ?? 'NULL'} AND ${max ?? 'NULL'}${field.column.nullable ? ` OR ${name} IS NULL` : ''}`;
}

function comparisonOf(field: Conversion, asKey: boolean): Comparison {
  const { columnType: type, value } = field;
  const name = mysqlName(field.target);
  const sent = `(${value})::VARCHAR`;
  const castTo = (to: string) => (text: string) => `TRY_CAST(${text} AS ${to})`;
  const text = `CONVERT(${name} USING utf8mb4)`;
  const quoted = `CONCAT('"', REPLACE(${text}, '"', '""'), '"')`;
  const digested = { read: `SHA2(${text}, 256)`, sent: `sha256(${sent})` };
  switch (type.kind) {
    case 'number': {
      const read = type.range ? `${name} + 0` : name;
      if (/^(FLOAT|DOUBLE)$/.test(field.source.type)) return { read, sent, meaning: castTo('DOUBLE') };
      const withoutZeros = (number: string): string =>
        String.raw`regexp_replace(${number}, '^(-?)0*(\d*?)(?:(\.\d*[1-9])0*|\.0*)?$', '\1\2\3')`;
      return { read, sent, meaning: type.range ? castTo('HUGEINT') : withoutZeros };
    }
    case 'float':
      // A FLOAT prints only six digits by itself, and MySQL cuts the text of a sum to 22 characters, too few for a DOUBLE.
      return {
        read: type.single && !type.digits ? `${name} + 0e0` : `CAST(${name} AS CHAR)`,
        sent: value,
        meaning: (number) => `TRY_CAST(TRY_CAST(${number} AS DOUBLE) AS ${type.single ? 'FLOAT' : 'DOUBLE'})`,
      };
    case 'date':
    case 'datetime':
    case 'time':
      return { read: `CAST(${name} AS CHAR)`, sent, meaning: castTo(type.kind === 'time' ? 'TIME' : 'TIMESTAMP') };
    case 'binary':
      return type.maxBytes > INLINE_BYTES && type.maxBytes < Infinity
        ? { read: `SHA2(${name}, 256)`, sent: `sha256(${value})` }
        : { read: `CONCAT('x', HEX(${name}))`, sent: `'x' || hex(${value})` };
    case 'json': {
      if (type.keepsText) return digested;
      const normal = (json: string): string => `TRY(json_normalize(${json}))`;
      // Only the server knows what it rounds a number to, so where it may, such numbers are left out.
      const withoutRounded = (json: string): string =>
        String.raw`regexp_replace(${normal(json)}, '\d+[.eE][-+.\deE]+|\d{19,}', '', 'g')`;
      return {
        read: quoted,
        sent,
        meaning: field.losses.some(({ loss }) => loss === 'round') ? withoutRounded : normal,
      };
    }
    default:
      if (asKey && comparesLoosely(field)) {
        const ignoresCase = field.column.collation?.endsWith('_ci');
        return {
          read: quoted,
          sent,
          meaning: (key) => (ignoresCase ? `strip_accents(lower(rtrim(${key}, ' ')))` : `rtrim(${key}, ' ')`),
        };
      }
      return type.kind === 'text' && (type.maxBytes ?? 0) > INLINE_BYTES ? digested : { read: quoted, sent };
  }
}
