import type { ParquetSource, Piece } from '../../protocol/source';
import { fileOf } from '../sources/parquet-scan';
import type { Transfer } from './context';
import type { Field } from './mapping';

interface Group<Mapped> {
  pieces: Piece[];
  fields: Mapped[];
}

/** Groups pieces by the fields that their files have. In a column that came with a later file, their rows may hold anything. */
function byOwnFields<Mapped extends Field>(source: ParquetSource, pieces: Piece[], fields: Mapped[]): Group<Mapped>[] {
  const ofLayouts = source.layouts.map(({ expressions }) => {
    const lacked = new Set(expressions.flatMap((sql, place) => (/^(CAST\()?NULL\b/.test(sql) ? [`c${place}`] : [])));
    const own = fields.filter(({ sql }) => !lacked.has(sql));
    return { name: own.map(({ sql }) => sql).join(), own: own.length > 0 ? own : fields };
  });
  const groups = new Map<string, Group<Mapped>>();
  for (const piece of pieces) {
    const { name = '', own = fields } = ofLayouts[fileOf(source, piece).layout] ?? {};
    const group = groups.get(name) ?? { pieces: [], fields: own };
    group.pieces.push(piece);
    groups.set(name, group);
  }
  return [...groups.values()];
}

/** Counts rows by their values; in an incremental load, only by those that their own file has. */
export async function countByValues<Mapped extends Field>(
  { source, mode }: Transfer,
  pieces: Piece[],
  fields: Mapped[],
  count: (pieces: Piece[], fields: Mapped[]) => Promise<number>,
): Promise<number> {
  if (mode !== 'incremental') return count(pieces, fields);
  let present = 0;
  for (const group of byOwnFields(source, pieces, fields)) present += await count(group.pieces, group.fields);
  return present;
}
