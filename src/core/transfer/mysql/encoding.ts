import type { MysqlAddress, MysqlWrite } from '../../../protocol/mysql';
import type { ParquetSource, Piece } from '../../../protocol/source';
import { mysqlName, mysqlNames } from '../../mysql/quote';
import { countRows, fileOf, scanSql } from '../../sources/parquet-scan';
import { slicesOf } from '../partitions';
import type { CheckedPartition } from './checks';
import type { Design, FilledKey } from './design';
import { isMisfit, type Conversion } from './fit/conversion';
import { MERGED_TABLE, mergeOf } from './merge';
import { standInDefinition } from './stand-in';

/** A silent client's transaction is ended after this long, so that a retry need not wait hours for its locks. */
const IDLE_LIMIT_SECONDS = 600;
const PACKET_HEADROOM = 1024;

/** The rows of some pieces, without those that are set aside. */
export function fittingRows(source: ParquetSource, fields: Conversion[], pieces: Piece[]): string {
  return `${scanSql(source, pieces)} WHERE NOT ${isMisfit(fields)}`;
}

export interface WritePlan {
  source: ParquetSource;
  address: MysqlAddress;
  design: Design;
  /** The table that takes the rows: the target, or a stand-in with its columns. */
  into: string;
  fields: Conversion[];
  /** The final type of each column. */
  types: Map<string, string>;
  /** Rows that have this key already are overwritten. */
  overwrite?: FilledKey;
}

/** All that a worker needs to write one partition, by LOAD DATA or by INSERT, with the same outcome. */
export function encodeWrite(plan: WritePlan, partition: CheckedPartition): MysqlWrite {
  const { design, fields, types, overwrite } = plan;
  if (!overwrite || !design.merges) return encodeRows(plan, partition);
  const write = encodeRows({ ...plan, into: MERGED_TABLE, overwrite: undefined }, partition);
  write.setup.push(`CREATE TEMPORARY TABLE ${MERGED_TABLE} ${standInDefinition(fields, types, [])}`);
  return { ...write, merge: mergeOf(design, overwrite) };
}

function encodeRows(plan: WritePlan, { pieces, misfits }: CheckedPartition): MysqlWrite {
  const { source, address, design, fields, overwrite } = plan;
  const { profile } = design;
  const from = slicesOf(source, pieces).map((slice) =>
    misfits > 0 ? fittingRows(source, design.fields, slice) : scanSql(source, slice),
  );
  const select = (list: string): string[] => from.map((rows) => `SELECT ${list} FROM ${rows}`);
  const isAnalyticDb = profile.product === 'AnalyticDB';
  const replaces = isAnalyticDb && design.rowKey !== undefined;
  const tuple = `concat(',(', ${fields.map((field) => `coalesce(${literalOf(field)}, 'NULL')`).join(", ',', ")}, ')')`;
  return {
    address,
    setup: isAnalyticDb ? [] : [`SET sql_notes = 1, wait_timeout = ${IDLE_LIMIT_SECONDS}`],
    load:
      profile.localInfile && !overwrite
        ? { statement: loadStatement(plan), slices: select(fields.map(fieldOf).join(', ')) }
        : undefined,
    insert: {
      prefix: `${replaces ? 'REPLACE' : 'INSERT'} INTO ${mysqlName(plan.into)} (${mysqlNames(fields.map(({ target }) => target))}) VALUES `,
      suffix: overwrite && !replaces ? onDuplicateKey(plan, overwrite) : '',
      slices: select(tuple),
      maxBytes: profile.maxStatementBytes - PACKET_HEADROOM,
      countsRows: !overwrite && !replaces,
    },
    rows: countRows(pieces) - misfits,
    files: [...new Set(pieces.map((piece) => fileOf(source, piece)))].map(({ path, modified }) => ({ path, modified })),
  };
}

function fieldOf({ value, columnType }: Conversion): string {
  // Twice as fast as DuckDB's cast to text, which also misprints a few powers of two.
  if (columnType.kind === 'float') return `to_json(${value})::VARCHAR`;
  return columnType.kind === 'binary' ? `hex(${value})` : value;
}

/** Quoted, with no escape character: a bare NULL is the only special field, and DuckDB quotes the text NULL. */
function loadStatement({ into, fields }: WritePlan): string {
  const assignments: string[] = [];
  const columns = fields.map(({ target, columnType }, place) => {
    const isBits = columnType.kind === 'number' && columnType.isBits;
    if (!isBits && columnType.kind !== 'binary') return mysqlName(target);
    assignments.push(`${mysqlName(target)} = ${isBits ? `CAST(@v${place} AS UNSIGNED)` : `UNHEX(@v${place})`}`);
    return `@v${place}`;
  });
  // Bytes that need no conversion are read faster as bytes. The server still checks that they are UTF-8.
  const needsConversion = fields.some(
    ({ column, columnType }) =>
      column.charset?.name.startsWith('utf8') === false ||
      !/^(number|float|date|datetime|time|text|binary)$/.test(columnType.kind),
  );
  return `LOAD DATA LOCAL INFILE 'lakedeck' INTO TABLE ${mysqlName(into)} CHARACTER SET ${needsConversion ? 'utf8mb4' : 'binary'}
    FIELDS TERMINATED BY ',' ENCLOSED BY '"' ESCAPED BY '' LINES TERMINATED BY '\\n'
    (${columns.join(', ')})${assignments.length > 0 ? ` SET ${assignments.join(', ')}` : ''}`;
}

/** Numbers are quoted too, so that the server parses the very text that LOAD DATA would give it. */
function literalOf(field: Conversion): string {
  const { value, columnType } = field;
  const text = `(${fieldOf(field)})::VARCHAR`;
  if (columnType.kind === 'number' && columnType.isBits) return text;
  switch (columnType.kind) {
    case 'binary':
      return `'x''' || ${text} || ''''`;
    case 'number':
    case 'float':
    case 'date':
    case 'datetime':
    case 'time':
      return `'''' || ${text} || ''''`;
    default: {
      const escaped = String.raw`replace(replace(replace(${value}, '\', '\\'), '''', '\'''), chr(10), '\n')`;
      return `'''' || ${escaped} || ''''`;
    }
  }
}

function onDuplicateKey({ design, into, fields }: WritePlan, key: FilledKey): string {
  const { hasRowAlias } = design.profile;
  const stored = ({ target }: Conversion): string => `${mysqlName(into)}.${mysqlName(target)}`;
  const incoming = ({ target }: Conversion): string =>
    hasRowAlias ? `_lakedeck_row.${mysqlName(target)}` : `VALUES(${mysqlName(target)})`;
  // The server also "matches" on any other unique key, and would overwrite a different row. Two rows where one is due stop it.
  // They are in a condition, because as one of IF's results they would turn the value into text, and a FLOAT into six digits.
  const isOwnRow = key.fields.map((field) => `${stored(field)} <=> ${incoming(field)}`).join(' AND ');
  const mayMatchOther = (design.table?.keys.length ?? 0) > 1 || key.parts.some(({ prefix }) => prefix);
  const assignments = fields.map((field, place) => {
    const guarded = place === 0 && mayMatchOther;
    return `${stored(field)} = ${guarded ? `IF(IF(${isOwnRow}, 1, (SELECT 1 UNION ALL SELECT 1)), ${incoming(field)}, ${incoming(field)})` : incoming(field)}`;
  });
  return `${hasRowAlias ? ' AS _lakedeck_row' : ''} ON DUPLICATE KEY UPDATE ${assignments.join(', ')}`;
}
