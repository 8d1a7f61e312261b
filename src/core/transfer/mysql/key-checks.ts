import { Failure, detailsOf, messageOf } from '../../../protocol/failure';
import type { MysqlAddress } from '../../../protocol/mysql';
import type { ParquetSource, Piece } from '../../../protocol/source';
import { mysqlName } from '../../mysql/quote';
import type { Attempt } from '../../runs/stage';
import { scanSql } from '../../sources/parquet-scan';
import { quoteText } from '../../sql/quote';
import { describeRow, shownValue } from '../rows';
import { ANY_TEXT } from './created-types';
import type { Design, FilledKey } from './design';
import { encodeWrite, fittingRows } from './encoding';
import type { Conversion } from './fit/conversion';

const PROBE_TABLE = '_lakedeck_keys';
const KEY_CHARACTERS = 768;
const EXACT_COLLATION = /_(0900|nopad)_bin$|^$/;

export interface KeyCheck {
  attempt: Attempt;
  source: ParquetSource;
  address: MysqlAddress;
  design: Design;
  pieces: Piece[];
  misfits: number;
}

/** Whether the server takes some different values of this column for the same. */
export function comparesLoosely({ column, columnType }: Conversion): boolean {
  return columnType.kind === 'text' && !EXACT_COLLATION.test(column.collation ?? '');
}

/** Refuses a source in which two rows have the same key. An append would stop halfway, and an upsert lose one. */
export async function checkKeys(check: KeyCheck): Promise<void> {
  const { attempt, source, design, pieces, misfits } = check;
  const rows = misfits > 0 ? fittingRows(source, design.fields, pieces) : `${scanSql(source, pieces)} WHERE true`;
  const ask = async (sql: string): Promise<(string | null)[] | undefined> =>
    (await attempt.perform('query', { sql }))[0];
  for (const key of design.keys) {
    const values = key.fields.map(({ value }) => value);
    const keyed = `${rows} AND ${values.map((value) => `${value} IS NOT NULL`).join(' AND ')}`;
    // Ascending keys, the usual case, are proven distinct in one pass and no memory.
    const tuple = values.length > 1 ? `(${values.join(', ')})` : values.join();
    const isAscending = !(await ask(
      `SELECT 1 FROM (SELECT ${tuple} AS k FROM ${keyed}) QUALIFY k <= lag(k) OVER () LIMIT 1`,
    ));
    const repeated = isAscending
      ? undefined
      : await ask(`SELECT ${shownValue(tuple)} FROM ${keyed} GROUP BY ${tuple} HAVING count(*) > 1 LIMIT 1`);
    if (repeated) {
      const places = await findRows(
        attempt,
        source,
        `${keyed} AND ${shownValue(tuple)} = ${quoteText(repeated[0] ?? '')}`,
      );
      throw new Failure(
        `The source has the duplicate key ${repeated.join()} for ${describeKey(key)}, in ${places.join(' and ')}. Nothing was written. Remove one of the rows.`,
      );
    }
    if (await mayCollide(key, keyed, ask)) await askServer(check, key);
  }
}

function describeKey({ fields }: FilledKey): string {
  return `(${fields.map(({ target }) => target).join(', ')})`;
}

async function findRows(attempt: Attempt, source: ParquetSource, rows: string): Promise<string[]> {
  const found = await attempt.perform('query', { sql: `SELECT file_at, row_at FROM ${rows} ORDER BY ALL LIMIT 2` });
  return found.map(([file, row]) => describeRow(source, file, row));
}

/** Between texts of plain ASCII, the common collations differ from equality only in letter case. */
async function mayCollide(key: FilledKey, keyed: string, ask: (sql: string) => Promise<unknown>): Promise<boolean> {
  if (key.parts.some(({ prefix }) => prefix)) return true;
  const loose = key.fields.filter(comparesLoosely);
  if (loose.length === 0) return false;
  if (
    loose.some(
      ({ column }) =>
        !/_(bin|(general|unicode|unicode_520|0900_a[is]|uca1400_a[is])_c[is])$|^latin1_swedish_ci$/.test(
          column.collation ?? '',
        ),
    )
  )
    return true;
  const isPlain = loose.map(({ value }) => `regexp_full_match(${value}, '([ -~]*[!-~])?')`).join(' AND ');
  const folded = key.fields.map((field) => (loose.includes(field) ? `lower(${field.value})` : field.value));
  return (
    (await ask(
      `SELECT 1 FROM ${keyed} GROUP BY ${folded.join(', ')} HAVING count(*) > 1 OR NOT bool_and(${isPlain}) LIMIT 1`,
    )) !== undefined
  );
}

/** Only the server knows its collations, so it gets the keys alone, in a temporary table with the same index. */
async function askServer(check: KeyCheck, key: FilledKey): Promise<void> {
  const { attempt, source, address, design, pieces, misfits } = check;
  const index = key.parts.map(({ column, prefix }) => mysqlName(column) + (prefix ? `(${prefix})` : ''));
  const columns = key.fields.map(({ target, column, columnType }) => {
    // A column that is yet to be widened has no width.
    const type = column.type.replace(ANY_TEXT, `VARCHAR(${Math.floor(KEY_CHARACTERS / key.fields.length)})`);
    return `${mysqlName(target)} ${type}${column.collation && columnType.kind === 'text' ? ` COLLATE ${column.collation}` : ''}`;
  });
  const write = encodeWrite({ source, address, design, into: PROBE_TABLE, fields: key.fields }, { pieces, misfits });
  write.setup.push(`CREATE TEMPORARY TABLE ${PROBE_TABLE} (${columns.join(', ')}, UNIQUE (${index.join(', ')}))`);
  try {
    await attempt.retrying(() => attempt.perform('writeMysql', write));
  } catch (error) {
    const duplicate = await locateDuplicate(attempt, source, design, pieces, error);
    if (!duplicate)
      throw new Failure(`The keys could not be checked for duplicates. ${messageOf(error)}`, detailsOf(error));
    const rule = key.parts.some(({ prefix }) => prefix)
      ? 'its index covers only their start'
      : 'its collation ignores case, accents or trailing spaces';
    throw new Failure(
      `The source has keys for ${describeKey(key)} that ${design.name} takes for duplicates, because ${rule}: ${duplicate}. Nothing was written. Give the column an exact collation such as ${design.profile.exactCollation}, or remove one of the rows.`,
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
  const entry = /Duplicate entry '(.*)' for key/s.exec(messageOf(error))?.[1];
  if (entry === undefined) return undefined;
  const matches = design.keys.map(
    ({ fields }) => `concat_ws('-', ${fields.map(({ value }) => value).join(', ')}) = ${quoteText(entry)}`,
  );
  const [place] = await findRows(
    attempt,
    source,
    `${fittingRows(source, design.fields, pieces)} AND (${matches.join(' OR ') || 'false'})`,
  );
  return JSON.stringify(entry) + (place ? ` in ${place}` : '');
}
