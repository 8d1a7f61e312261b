import type { ParquetSource, Piece } from '../../../protocol/source';
import { fileOf } from '../../sources/parquet-scan';
import type { Conversion } from './fit/conversion';

interface Group {
  pieces: Piece[];
  fields: Conversion[];
}

/** Groups pieces by the fields that their files have. In a column that came with a later file, their rows may hold anything. */
export function byOwnFields(source: ParquetSource, pieces: Piece[], fields: Conversion[]): Group[] {
  const ofLayouts = source.layouts.map(({ expressions }) => {
    const lacked = new Set(expressions.flatMap((sql, place) => (/^(CAST\()?NULL\b/.test(sql) ? [`c${place}`] : [])));
    const own = fields.filter(({ sql }) => !lacked.has(sql));
    return { name: own.map(({ sql }) => sql).join(), own: own.length > 0 ? own : fields };
  });
  const groups = new Map<string, Group>();
  for (const piece of pieces) {
    const { name = '', own = fields } = ofLayouts[fileOf(source, piece).layout] ?? {};
    const group = groups.get(name) ?? { pieces: [], fields: own };
    group.pieces.push(piece);
    groups.set(name, group);
  }
  return [...groups.values()];
}
