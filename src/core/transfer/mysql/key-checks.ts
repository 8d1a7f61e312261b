import { Failure, detailsOf, messageOf } from '../../../protocol/failure';
import type { MysqlAddress } from '../../../protocol/mysql';
import type { ParquetSource, Piece } from '../../../protocol/source';
import type { Attempt } from '../../runs/stage';
import { groupedByLayout, scanSql } from '../../sources/parquet-scan';
import { quoteText } from '../../sql/quote';
import { describeRow, shownValue } from '../rows';
import type { Design, FilledKey } from './design';
import { encodeWrite, fittingRows } from './encoding';
import type { Conversion } from './fit/conversion';
import { standInDefinition } from './stand-in';

const PROBE_TABLE = '_lakedeck_keys';
const EXACT_COLLATION = /_(0900|nopad)_bin$|^$/;
/** Between texts of printable ASCII with no space at the end, these differ from equality only in letter case. */
export const PLAIN_COLLATION =
  /^(utf8(mb[34])?|latin1|ascii)_(bin|(general|unicode|unicode_520|0900_a[is]|uca1400_a[is])_c[is])$|^latin1_swedish_ci$/;

export interface KeyCheck {
  attempt: Attempt;
  source: ParquetSource;
  address: MysqlAddress;
  design: Design;
  /** The final type of each column. */
  types: Map<string, string>;
  pieces: Piece[];
  misfits: number;
}

/** Whether the server takes some different values of this column for the same. */
export function comparesLoosely({ column, columnType }: Conversion): boolean {
  return columnType.kind === 'text' && !EXACT_COLLATION.test(column.collation ?? '');
}

/** Refuses a source in which two rows have the same key. An append would stop halfway, and an upsert lose one. */
export async function checkKeys(check: KeyCheck): Promise<void> {
  const { attempt, source, design, misfits } = check;
  const pieces = groupedByLayout(source, check.pieces);
  const rows = misfits > 0 ? fittingRows(source, design.fields, pieces) : `${scanSql(source, pieces)} WHERE true`;
  for (const key of design.keys) {
    const keyed = [rows, ...key.fields.map(({ value }) => `(${value}) IS NOT NULL`)].join(' AND ');
    await refuseRepeats(check, key, keyed);
    if (await mayCollide(attempt, key, keyed)) await askServer(check, key);
  }
}

async function hasRow(attempt: Attempt, rows: string): Promise<boolean> {
  return (await attempt.perform('query', { sql: `SELECT 1 FROM ${rows} LIMIT 1` })).length > 0;
}

async function refuseRepeats({ attempt, source }: KeyCheck, key: FilledKey, keyed: string): Promise<void> {
  const keys = `(SELECT (${key.fields.map(({ value }) => value).join(', ')}) AS k, file_at, row_at FROM ${keyed})`;
  // Ascending keys, the usual case, are proven distinct in one pass and no memory.
  if (!(await hasRow(attempt, `${keys} QUALIFY k <= lag(k) OVER ()`))) return;
  const repeats = `${keys} GROUP BY k HAVING count(*) > 1`;
  if (!(await hasRow(attempt, repeats))) return;
  const found = await attempt.perform('query', {
    sql: `SELECT file_at, row_at, ${shownValue('k')} FROM ${keys} WHERE k = (SELECT k FROM ${repeats} LIMIT 1) ORDER BY ALL LIMIT 2`,
  });
  const places = found.map(([file, row]) => describeRow(source, file, row)).join(' and ');
  throw new Failure(
    `The source has the duplicate key ${found[0]?.[2] ?? ''} for ${describeKey(key)}, in ${places}. Nothing was written. Remove one of the rows.`,
  );
}

function describeKey({ fields }: FilledKey): string {
  return `(${fields.map(({ target }) => target).join(', ')})`;
}

async function mayCollide(attempt: Attempt, key: FilledKey, keyed: string): Promise<boolean> {
  const loose = key.fields.filter(comparesLoosely);
  if (key.parts.some(({ prefix }) => prefix)) return true;
  if (loose.length === 0) return false;
  if (!loose.every(({ column }) => PLAIN_COLLATION.test(column.collation ?? ''))) return true;
  const isPlain = loose.map(({ value }) => `regexp_full_match(${value}, '([ -~]*[!-~])?')`).join(' AND ');
  const folded = key.fields.map((field) => (loose.includes(field) ? `lower(${field.value})` : field.value));
  return hasRow(attempt, `${keyed} GROUP BY ${folded.join(', ')} HAVING count(*) > 1 OR NOT bool_and(${isPlain})`);
}

/** Only the server knows its collations, so it gets the keys alone, in a temporary table with the same index. */
async function askServer(check: KeyCheck, key: FilledKey): Promise<void> {
  const { attempt, source, address, design, types, pieces, misfits } = check;
  const plan = { source, address, design, types, into: PROBE_TABLE, fields: key.fields };
  const write = encodeWrite(plan, { pieces, misfits });
  write.setup.push(`CREATE TEMPORARY TABLE ${PROBE_TABLE} ${standInDefinition(key.fields, types, [key])}`);
  try {
    await attempt.retrying(() => attempt.perform('writeMysql', write));
  } catch (error) {
    const duplicate = await locateDuplicate(attempt, source, design, pieces, error);
    if (!duplicate)
      throw new Failure(
        `The keys could not be checked for duplicates, which takes a temporary table. ${messageOf(error)}`,
        detailsOf(error),
      );
    const [cause, remedy] = key.parts.some(({ prefix }) => prefix)
      ? ['its index covers only their start', 'Index more of the column']
      : [
          'its collation ignores case, accents or trailing spaces',
          `Give the column an exact collation such as ${design.profile.exactCollation}`,
        ];
    throw new Failure(
      `The source has keys for ${describeKey(key)} that ${design.name} takes for duplicates, because ${cause}: ${duplicate}. Nothing was written. ${remedy}, or remove one of the rows.`,
    );
  }
}

/** The key that the server has called a duplicate, with the row that holds it. Nothing, for another error. */
export async function locateDuplicate(
  attempt: Attempt,
  source: ParquetSource,
  design: Design,
  pieces: Piece[],
  error: unknown,
): Promise<string | undefined> {
  const entry = /Duplicate entry '(.*?)' for key '/s.exec(messageOf(error))?.[1];
  if (entry === undefined) return undefined;
  const matches = design.keys.map(({ fields, parts }) => {
    const shown = fields.map(({ value }, place) => {
      const prefix = parts[place]?.prefix;
      return prefix ? `(${value})[1:${prefix}]` : value;
    });
    return `concat_ws('-', ${shown.join(', ')}) = ${quoteText(entry)}`;
  });
  const [[file, row] = []] = await attempt.perform('query', {
    sql: `SELECT file_at, row_at FROM ${fittingRows(source, design.fields, groupedByLayout(source, pieces))} AND (${matches.join(' OR ') || 'false'}) ORDER BY ALL LIMIT 1`,
  });
  return JSON.stringify(entry) + (row ? ` in ${describeRow(source, file, row)}` : '');
}
