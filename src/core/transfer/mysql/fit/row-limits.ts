import { formatBytes, formatCount } from '../../../../protocol/wording';
import type { ColumnType } from '../column-type';
import type { Conversion } from './conversion';
import type { Rule } from './fitting';

/** Half of a 16 KB page, less its headers. */
const MAX_RECORD_BYTES = 8126;
const RECORD_HEADER_BYTES = 18;
/** A longer value can move to a page of its own, and leaves a pointer. */
const MAX_INLINE_BYTES = 40;
const POINTER_BYTES = 22;
/** What a TEXT or BLOB holds. */
const LONG_VALUE_BYTES = 65_535;

/** An INSERT must fit one packet. This counts only the long values, and the sender stops a row that is just over. */
export function packetRules(fields: Conversion[], maxBytes: number): Rule[] {
  const sizes = fields.flatMap(({ value, columnType: type }) => {
    const isLong = type.kind === 'json' || ('maxBytes' in type && (type.maxBytes ?? 0) >= LONG_VALUE_BYTES);
    return isLong ? [type.kind === 'binary' ? `2 * octet_length(${value})` : `strlen(${value})`] : [];
  });
  const problem = `is too large for an INSERT, since the server takes ${formatBytes(maxBytes)} at a time`;
  return sizes.length > 0 ? [rowRule(sizes, maxBytes, problem, 'raise max_allowed_packet')] : [];
}

/** What InnoDB keeps of a row in its page has a limit, which only tables of some 200 columns can reach. */
export function pageRules(fields: Conversion[]): Rule[] {
  const room = MAX_RECORD_BYTES - RECORD_HEADER_BYTES - Math.ceil(fields.length / 8);
  if (fields.reduce((sum, { columnType }) => sum + (fixedBytes(columnType) ?? MAX_INLINE_BYTES + 1), 0) < room)
    return [];
  const sizes = fields.map(({ sql, value, columnType }) => {
    const fixed = fixedBytes(columnType);
    if (fixed !== undefined) return `if(${sql} IS NULL, 0, ${fixed})`;
    const bytes = `${columnType.kind === 'binary' ? 'octet_length' : 'strlen'}(${value})`;
    return `if(${bytes} > ${MAX_INLINE_BYTES}, ${POINTER_BYTES}, ${bytes} + 1)`;
  });
  const problem = `takes more than the ${formatCount(MAX_RECORD_BYTES)} bytes that InnoDB has for a row`;
  return [rowRule(sizes, room, problem, 'load fewer columns with --map')];
}

function rowRule(sizes: string[], limit: number, problem: string, remedy: string): Rule {
  const broken = `(coalesce(list_sum([${sizes.join(', ')}]), 0) >= ${limit})`;
  return { broken, problem, remedy, losses: [], widens: false, ofRow: true };
}

/** Of the types that a created table has. */
function fixedBytes(type: ColumnType): number | undefined {
  switch (type.kind) {
    case 'number':
      return type.range
        ? Math.round(Math.log2(Number(type.range.max - type.range.min)) / 8)
        : Math.ceil((type.whole * 4) / 9) + Math.ceil((type.scale * 4) / 9);
    case 'float':
      return type.single ? 4 : 8;
    case 'date':
      return 3;
    case 'time':
      return 6;
    case 'datetime':
      return 8;
    default:
      return undefined;
  }
}
