import type { SourceColumn } from '../../../protocol/source';
import { digitsOf, valueTypeOf, type ValueType } from '../value-type';
import { parseColumnType } from './column-type';
import { mayHoldFractions } from './fit/texts';
import type { Profile } from './profile';

/** Stand for text and bytes of any length, until the values have been measured. */
export const ANY_TEXT = 'LONGTEXT';
export const ANY_BYTES = 'LONGBLOB';

const SIGNED: [bits: number, type: string][] = [
  [8, 'TINYINT'],
  [16, 'SMALLINT'],
  [32, 'INT'],
  [64, 'BIGINT'],
];
const MAX_DECIMAL = { digits: 65, scale: 30 };

/** The column that holds every value of a source's type. */
export function createdType({ type: name }: SourceColumn, profile: Profile): string {
  const type = valueTypeOf(name);
  const isAnalyticDb = profile.product === 'AnalyticDB';
  const text = isAnalyticDb ? 'VARCHAR' : ANY_TEXT;
  switch (type.kind) {
    case 'boolean':
    case 'float':
    case 'double':
    case 'date':
      return type.kind.toUpperCase();
    case 'integer':
      return integerType(type, isAnalyticDb);
    case 'decimal':
      return type.scale > MAX_DECIMAL.scale && !isAnalyticDb ? text : `DECIMAL(${type.precision},${type.scale})`;
    case 'timestamp':
      // MySQL's TIMESTAMP ends in 2038.
      return isAnalyticDb ? 'TIMESTAMP' : 'DATETIME(6)';
    case 'time':
      return isAnalyticDb ? 'TIME' : 'TIME(6)';
    case 'uuid':
      return isAnalyticDb ? text : 'CHAR(36)';
    case 'binary':
    case 'geometry':
      return isAnalyticDb ? 'BINARY' : ANY_BYTES;
    case 'nested':
      // MySQL's JSON type rounds long numbers. MariaDB's is text.
      return mayHoldFractions(name) && profile.product !== 'MariaDB' ? text : 'JSON';
    default:
      return text;
  }
}

function integerType({ bits, min, max }: Extract<ValueType, { kind: 'integer' }>, signedOnly: boolean): string {
  const widens = min === 0n && signedOnly;
  const name = SIGNED.find(([size]) => size === (widens ? bits * 2 : bits))?.[1];
  if (!name) return `DECIMAL(${String(max).length},0)`;
  return min === 0n && !signedOnly ? `${name} UNSIGNED` : name;
}

/** A type that holds all that `current` and the source can, where there is one of the same family. */
export function widerType(current: string, source: SourceColumn, profile: Profile): string | undefined {
  const column = parseColumnType(current, profile);
  const type = valueTypeOf(source.type);
  switch (column.kind) {
    case 'number': {
      const digits = digitsOf(type);
      if (/^(bit|year)/i.test(current)) return undefined;
      if (!digits) return column.whole + column.scale <= 15 && /float|double/.test(type.kind) ? 'DOUBLE' : undefined;
      if (column.range && type.kind === 'integer' && column.range.max < 2n ** 63n && type.max < 2n ** 63n)
        return 'BIGINT';
      const scale = Math.max(column.scale, digits.scale);
      const precision = Math.max(column.whole, digits.whole) + scale;
      return precision <= MAX_DECIMAL.digits && scale <= MAX_DECIMAL.scale
        ? `DECIMAL(${precision},${scale})`
        : undefined;
    }
    case 'float':
      return column.single || column.digits ? 'DOUBLE' : undefined;
    case 'text':
      return ANY_TEXT;
    case 'binary':
      return ANY_BYTES;
    case 'date':
      return 'DATETIME(6)';
    case 'datetime':
    case 'time':
      return `${current.replace(/\W.*/, '').toUpperCase()}(6)`;
    default:
      return undefined;
  }
}

/** A column of text or bytes that is yet to be given a width. */
export interface Unsized {
  type: string;
  /** Characters or bytes. */
  longest: number;
  inKey: boolean;
}

const BYTES_PER_CHARACTER = 4;
const MAX_KEY_BYTES = 3072;
/** The widest that can be indexed whole, then narrower where many columns must share a row. */
const USUAL_WIDTHS = [768, 255];
const MAX_WIDTH = 8192;

/**
 * Gives each column room for values four times as long as today's. `rowBytes` is what is left of MySQL's limit on a row;
 * the widest columns become LONGTEXT or LONGBLOB, which don't count against it.
 */
export function sizeColumns(columns: Unsized[], rowBytes: number, keyBytes = MAX_KEY_BYTES): string[] {
  const unitOf = ({ type }: Unsized): number => (type === ANY_TEXT ? BYTES_PER_CHARACTER : 1);
  const keyColumns = columns.filter(({ inKey }) => inKey);
  const spareKeyBytes = keyColumns.reduce((left, column) => left - column.longest * unitOf(column), keyBytes);
  const widthsFrom = (least: number): (number | undefined)[] =>
    columns.map((column) => {
      if (column.inKey)
        return column.longest + Math.max(0, Math.floor(spareKeyBytes / keyColumns.length / unitOf(column)));
      const width = column.longest * 4 <= least ? least : 2 ** Math.ceil(Math.log2(column.longest * 4));
      return column.type === ANY_TEXT && width <= MAX_WIDTH ? width : undefined;
    });
  const bytesOf = (widths: (number | undefined)[]): number =>
    columns.reduce((sum, column, place) => sum + (widths[place] ?? 0) * unitOf(column), 0);

  const choices = USUAL_WIDTHS.map(widthsFrom);
  const widths = choices.find((choice) => bytesOf(choice) <= rowBytes) ?? choices.at(-1) ?? [];
  const widestFirst = [...columns.keys()]
    .filter((place) => !columns[place]?.inKey)
    .sort((a, b) => (widths[b] ?? 0) - (widths[a] ?? 0) || b - a);
  for (const place of widestFirst) if (bytesOf(widths) > rowBytes) widths[place] = undefined;
  return columns.map(({ type }, place) => {
    const width = widths[place];
    return width === undefined ? type : `${type === ANY_TEXT ? 'VARCHAR' : 'VARBINARY'}(${width})`;
  });
}
