import { Failure } from '../../../protocol/failure';
import { formatCount } from '../../../protocol/wording';
import { valueTypeOf } from '../value-type';
import { ANY_BYTES, ANY_TEXT } from './created-types';
import type { Design, PlannedField } from './design';

const MAX_ROW_BYTES = 65_535;
const MAX_KEY_BYTES = 3072;
const BYTES_PER_CHARACTER = 4;
/** More than any number, date, length or pointer to a long value takes. */
const OTHER_BYTES = 32;
/** The widest that can be indexed whole, then narrower where many columns must share a row. */
const USUAL_WIDTHS = [768, 255];
const MAX_WIDTH = 8192;
const GROWTH = 4;

export interface SizedColumn {
  name: string;
  type: string;
  /** For a column that is yet to get a width: the characters or bytes that it must hold. */
  longest?: number;
}

export function needsWidth({ change, column }: PlannedField): boolean {
  return change !== undefined && (column.type === ANY_TEXT || column.type === ANY_BYTES);
}

/** Each column's final type, by name. `longest` has the longest value of each field that needs a width. */
export function finalTypes({ fields, table, keys }: Design, longest: Map<string, number>): Map<string, string> {
  const indexes = table?.indexes ?? keys.map((key) => key.fields.map(({ target }) => target));
  const columns = new Map<string, SizedColumn>(table?.columns.map((column) => [column.name, column]));
  for (const field of fields) {
    const { name, type } = field.column;
    const before = columns.get(name)?.type ?? '';
    // A document may grow without bound, and a TEXT or BLOB column stays one.
    const isUnbounded = /nested|json/.test(valueTypeOf(field.source.type).kind) || /text|blob/.test(before);
    const isIndexed = indexes.some((index) => index.includes(name));
    const needed = isUnbounded && !isIndexed ? Infinity : Math.max(longest.get(name) ?? 0, widthOf(before));
    columns.set(name, { name, type, longest: needsWidth(field) ? needed : undefined });
  }
  return sizeColumns([...columns.values()], indexes);
}

/**
 * Gives text room for values four times as long as today's, and an indexed column all the room that its indexes have.
 * Where that passes MySQL's limit on a row, the widest stay LONGTEXT, which does not count against it.
 */
export function sizeColumns(columns: SizedColumn[], indexes: string[][]): Map<string, string> {
  const indexed = indexedWidths(columns, indexes);
  const choices = USUAL_WIDTHS.map((usual) => {
    const typeOf = (column: SizedColumn): string => withWidth(column, indexed.get(column) ?? grownWidth(column, usual));
    return new Map(columns.map((column) => [column.name, typeOf(column)]));
  });
  const fitsRow = (types: Map<string, string>): boolean =>
    sum([...types.values()].map((type) => bytesOf(type) + OTHER_BYTES)) <= MAX_ROW_BYTES;
  const types = choices.find(fitsRow) ?? choices.at(-1) ?? new Map<string, string>();
  const longestLast = columns
    .filter((column) => column.longest !== undefined && !indexed.has(column))
    .sort((a, b) => widthOf(types.get(a.name) ?? '') - widthOf(types.get(b.name) ?? ''));
  for (const { name, type } of longestLast.reverse()) if (!fitsRow(types)) types.set(name, type);
  return types;
}

function indexedWidths(columns: SizedColumn[], indexes: string[][]): Map<SizedColumn, number> {
  const widths = new Map<SizedColumn, number>();
  for (const index of indexes) {
    const parts = columns.filter(({ name }) => index.includes(name));
    const unsized = parts.filter(({ longest }) => longest !== undefined);
    const needed = sum(
      parts.map(({ type, longest }) => (longest === undefined ? bytesOf(type) || OTHER_BYTES : longest * unitOf(type))),
    );
    if (unsized.length > 0 && needed > MAX_KEY_BYTES)
      throw new Failure(
        `The longest values of (${index.join(', ')}) need an index of ${formatCount(needed)} bytes, at 4 for a character, ` +
          `and MySQL's limit is ${formatCount(MAX_KEY_BYTES)}. Nothing was written. Use a shorter key, or index only a prefix.`,
      );
    for (const column of unsized) {
      const width = (column.longest ?? 0) + Math.floor((MAX_KEY_BYTES - needed) / unsized.length / unitOf(column.type));
      widths.set(column, Math.min(width, widths.get(column) ?? width));
    }
  }
  return widths;
}

function grownWidth({ type, longest }: SizedColumn, usual: number): number | undefined {
  if (longest === undefined || type !== ANY_TEXT) return undefined;
  const width = longest * GROWTH <= usual ? usual : 2 ** Math.ceil(Math.log2(longest * GROWTH));
  return width <= MAX_WIDTH ? width : undefined;
}

function withWidth({ type }: SizedColumn, width: number | undefined): string {
  return width === undefined ? type : `${type === ANY_TEXT ? 'VARCHAR' : 'VARBINARY'}(${width})`;
}

const widthOf = (type: string): number => Number(/^(?:var)?(?:char|binary)\((\d+)/i.exec(type)?.[1] ?? 0);
const unitOf = (type: string): number => (/char|text/i.test(type) ? BYTES_PER_CHARACTER : 1);
const bytesOf = (type: string): number => widthOf(type) * unitOf(type);
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
