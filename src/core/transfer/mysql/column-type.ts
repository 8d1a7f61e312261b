import { integerRange } from '../value-type';
import type { Profile } from './profile';

export interface ExactNumberType {
  kind: 'number';
  whole: number;
  scale: number;
  /** For a whole-number type; a DECIMAL is bounded by its digits. */
  range?: { min: bigint; max: bigint };
  unsigned: boolean;
  isBits?: boolean;
}

export interface FloatType {
  kind: 'float';
  single: boolean;
  unsigned: boolean;
  /** FLOAT(M,D) rounds to its digits. */
  digits?: { whole: number; scale: number };
}

export interface TextType {
  kind: 'text';
  maxCharacters?: number;
  maxBytes?: number;
  /** CHAR drops trailing spaces. */
  trims?: boolean;
}

export interface MomentType {
  kind: 'date' | 'datetime' | 'time';
  digits: number;
  range: [string, string];
}

/** What a MySQL column can hold. */
export type ColumnType =
  | ExactNumberType
  | FloatType
  | TextType
  | MomentType
  | { kind: 'binary'; maxBytes: number; pads: boolean }
  | { kind: 'enum' | 'set'; members: string[] }
  /** MariaDB's JSON is text that it has checked. MySQL parses it, and keeps only what its own types hold. */
  | { kind: 'json'; keepsText: boolean; maxDepth: number }
  | { kind: 'uuid' | 'unsupported' };

export type ColumnTypeOf<Kind> = Extract<ColumnType, { kind: Kind }>;

const INTEGER_BITS: Record<string, number> = {
  tinyint: 8,
  boolean: 8,
  smallint: 16,
  mediumint: 24,
  int: 32,
  integer: 32,
  bigint: 64,
};
const LOB_BYTES: Record<string, number> = { tiny: 2 ** 8 - 1, '': 2 ** 16 - 1, medium: 2 ** 24 - 1, long: 2 ** 32 - 1 };
const ALL_YEARS: [string, string] = ['0001-01-01 00:00:00', '9999-12-31 23:59:59.999999'];

/** Reads a type as the server shows it, such as `decimal(10,2) unsigned`. */
export function parseColumnType(text: string, profile: Profile): ColumnType {
  const name = /^\w+/.exec(text)?.[0].toLowerCase() ?? '';
  if (name === 'enum' || name === 'set') return { kind: name, members: membersOf(text) };
  const [size, scale = 0] = /\(([\d, ]+)\)/.exec(text)?.[1]?.split(',').map(Number) ?? [];
  const unsigned = /unsigned/i.test(text);
  const whole = (range: { min: bigint; max: bigint }): ExactNumberType => ({
    kind: 'number',
    whole: String(range.max).length,
    scale: 0,
    range,
    unsigned,
  });
  const [, lobSize = '', lob] = /^(tiny|medium|long|)(text|blob)$/.exec(name) ?? [];
  const lobBytes = LOB_BYTES[lobSize] ?? 0;
  if (lob)
    return lob === 'text' ? { kind: 'text', maxBytes: lobBytes } : { kind: 'binary', maxBytes: lobBytes, pads: false };
  const bits = INTEGER_BITS[name];
  if (bits) return whole(integerRange(bits, unsigned));
  const isAnalyticDb = profile.product === 'AnalyticDB';
  const digits = isAnalyticDb ? Math.min(size ?? 3, 3) : (size ?? 0);
  switch (name) {
    case 'bit':
      return { ...whole(integerRange(size ?? 1, true)), unsigned: true, isBits: true };
    case 'year':
      return whole({ min: 1901n, max: 2155n });
    case 'decimal':
      return { kind: 'number', whole: (size ?? 10) - scale, scale, unsigned };
    case 'float':
    case 'double':
      return {
        kind: 'float',
        single: name === 'float',
        unsigned,
        digits: size ? { whole: size - scale, scale } : undefined,
      };
    case 'char':
    case 'varchar':
      return { kind: 'text', maxCharacters: size, trims: name === 'char' };
    case 'binary':
    case 'varbinary':
      return { kind: 'binary', maxBytes: size ?? Infinity, pads: name === 'binary' && size !== undefined };
    case 'date':
      return { kind: 'date', digits: 0, range: ALL_YEARS };
    case 'time':
      return { kind: 'time', digits, range: ALL_YEARS };
    case 'datetime':
    case 'timestamp':
      return { kind: 'datetime', digits, range: name === 'timestamp' ? profile.timestampRange : ALL_YEARS };
    case 'json': {
      const keepsText = profile.product === 'MariaDB';
      return { kind: name, keepsText, maxDepth: keepsText ? 31 : 100 };
    }
    case 'uuid':
      return { kind: name };
    default:
      return { kind: 'unsupported' };
  }
}

const ESCAPES: Record<string, string> = { "''": "'", '\\\\': '\\', '\\n': '\n', '\\r': '\r', '\\0': '\0' };

function membersOf(text: string): string[] {
  const quoted = [...text.matchAll(/'((?:[^'\\]|''|\\[^])*)'/g)];
  return quoted.map(([, member = '']) => member.replace(/''|\\[^]/g, (escape) => ESCAPES[escape] ?? escape));
}
