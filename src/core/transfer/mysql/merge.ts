import type { Merge } from '../../../protocol/mysql';
import { mysqlName } from '../../mysql/quote';
import { listNames } from '../mapping';
import type { Design, FilledKey } from './design';
import { insertFrom } from './stand-in';

export const MERGED_TABLE = '_lakedeck_rows';

export function mergeOf(design: Design, key: FilledKey): Merge {
  const { name, table, fields, unfilled } = design;
  const target = mysqlName(name);
  const filled = fields.map((field) => field.target);
  const keyed = key.fields.map((field) => field.target);
  const incoming = (column: string): string => `n.${mysqlName(column)}`;
  const equate = (column: string): string => `o.${mysqlName(column)} = ${incoming(column)}`;
  const isSame = keyed.map(equate).join(' AND ');
  const newRows = `${MERGED_TABLE} n LEFT JOIN ${target} o ON ${isSame} WHERE o.${mysqlName(keyed[0] ?? '')} IS NULL`;
  return {
    findNew: `SELECT ${keyed.map(incoming).join(', ')} FROM ${newRows} LIMIT 1 FOR UPDATE`,
    update: `UPDATE ${MERGED_TABLE} n STRAIGHT_JOIN ${target} o ON ${isSame} SET ${filled.map(equate).join(', ')}`,
    insert: table?.hasFillingTrigger ? insertFrom(design, incoming, newRows) : undefined,
    refusal: `is new to ${name}, and a new row needs column ${listNames(unfilled)}, which is NOT NULL and has no default. Map a field to it, give it a default, or leave out the new keys.`,
  };
}
