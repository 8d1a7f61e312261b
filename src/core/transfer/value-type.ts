import { isNested } from '../sql/export-sql';

/** What a source column can hold, as far as its type tells. */
export type ValueType =
  | { kind: 'integer'; bits: number; min: bigint; max: bigint }
  | { kind: 'decimal'; precision: number; scale: number }
  | { kind: 'timestamp' | 'time'; digits: 6 | 9; zoned: boolean }
  | {
      kind:
        'boolean' | 'float' | 'double' | 'date' | 'text' | 'json' | 'nested' | 'binary' | 'geometry' | 'uuid' | 'other';
    };

const INTEGER_BITS: Record<string, number> = { TINYINT: 8, SMALLINT: 16, INTEGER: 32, BIGINT: 64, HUGEINT: 128 };
const PLAIN = {
  BOOLEAN: 'boolean',
  FLOAT: 'float',
  DOUBLE: 'double',
  DATE: 'date',
  VARCHAR: 'text',
  JSON: 'json',
  BLOB: 'binary',
  UUID: 'uuid',
} as const;

export function integerRange(bits: number, unsigned: boolean): { min: bigint; max: bigint } {
  const size = 1n << BigInt(bits);
  return unsigned ? { min: 0n, max: size - 1n } : { min: -size / 2n, max: size / 2n - 1n };
}

/** From DuckDB's name for a type. */
export function valueTypeOf(type: string): ValueType {
  if (isNested(type)) return { kind: 'nested' };
  const bits = INTEGER_BITS[type.replace(/^U/, '')];
  if (bits) return { kind: 'integer', bits, ...integerRange(bits, type.startsWith('U')) };
  const [, precision, scale] = /^DECIMAL\((\d+), ?(\d+)\)$/.exec(type) ?? [];
  if (precision) return { kind: 'decimal', precision: Number(precision), scale: Number(scale) };
  if (type.startsWith('TIME')) {
    const kind = type.startsWith('TIMESTAMP') ? 'timestamp' : 'time';
    return { kind, digits: type.endsWith('_NS') ? 9 : 6, zoned: /TZ|ZONE/.test(type) };
  }
  if (type.startsWith('GEOMETRY')) return { kind: 'geometry' };
  return { kind: type in PLAIN ? PLAIN[type as keyof typeof PLAIN] : 'other' };
}

/** The whole and fractional digits of an exact number. */
export function digitsOf(type: ValueType): { whole: number; scale: number } | undefined {
  if (type.kind === 'boolean') return { whole: 1, scale: 0 };
  if (type.kind === 'integer') return { whole: String(type.max).length, scale: 0 };
  return type.kind === 'decimal' ? { whole: type.precision - type.scale, scale: type.scale } : undefined;
}
