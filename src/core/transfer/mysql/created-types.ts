import type { SourceColumn } from '../../../protocol/source';
import { digitsOf, integerRange, valueTypeOf } from '../value-type';
import { parseColumnType } from './column-type';
import { mayHoldFractions } from './fit/json';
import type { Profile } from './profile';

/** Stand for text and bytes of any length, until the values have been measured. */
export const ANY_TEXT = 'LONGTEXT';
export const ANY_BYTES = 'LONGBLOB';

const INTEGERS: [bits: number, type: string][] = [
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
      return integerHolding([type], isAnalyticDb) ?? `DECIMAL(${String(type.max).length},0)`;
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

/** The smallest whole-number type that holds these ranges. */
function integerHolding(ranges: { min: bigint; max: bigint }[], signedOnly = false): string | undefined {
  const unsigned = !signedOnly && ranges.every(({ min }) => min === 0n);
  const [, name] = INTEGERS.find(([bits]) => ranges.every(({ max }) => max <= integerRange(bits, unsigned).max)) ?? [];
  return name && unsigned ? `${name} UNSIGNED` : name;
}

/** A type that holds all that `current` and the source can, where there is one of the same family. */
export function widerType(current: string, source: SourceColumn, profile: Profile): string | undefined {
  const column = parseColumnType(current, profile);
  const type = valueTypeOf(source.type);
  switch (column.kind) {
    case 'number': {
      const digits = digitsOf(type);
      if (/^(bit|year)/i.test(current)) return undefined;
      // Any 15 digits come back from a DOUBLE.
      if (!digits) return column.whole + column.scale <= 15 && /float|double/.test(type.kind) ? 'DOUBLE' : undefined;
      const integer = column.range && type.kind === 'integer' ? integerHolding([column.range, type]) : undefined;
      if (integer) return integer;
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
