import { findNamed, parseMap, type NamePair } from '../../core/transfer/mapping';
import type { TransferSpec } from '../../core/transfer/spec';
import type { MappingRow } from '../../protocol/transfer-page';
import type { PreviewColumn, TransferPreview } from '../../protocol/transfer-preview';
import { allowedLosses } from '../transfer/allowed-losses';

/** What the map says; with none, every field under its own name. Throws if the map is malformed. */
export function pairsOf(map: string | undefined, columns: PreviewColumn[]): NamePair[] {
  return map?.trim() ? parseMap(map) : columns.map(({ name }): NamePair => [name, name]);
}

/** A row for each source field in the source's order, then one for each mapped field that the source lacks. */
export function mappingRows({ map, allow }: Partial<TransferSpec>, preview: TransferPreview): MappingRow[] {
  if (!preview.source) return [];
  const { columns } = preview.source;
  const targetColumns = preview.target?.columns ?? [];
  const fields = preview.fields?.map((field) => ({ ...field, name: field.target })) ?? [];

  const row = (source: string, sourceType?: string, target?: string): MappingRow => {
    const bare = { source, sourceType, isTargetMissing: false, allowed: [], misfits: [], losses: [] };
    if (target === undefined) return bare;
    const column = findNamed(targetColumns, target);
    const named = findNamed(fields, target);
    // While a check runs, the findings are those of the mapping before.
    const field = named?.source === source ? named : undefined;
    return {
      ...bare,
      target,
      targetType: field?.targetType ?? column?.type,
      isTargetMissing: targetColumns.length > 0 && !column && !field,
      allowed: allowedLosses(allow, target),
      ...(field && { change: field.change, misfits: field.misfits, losses: field.losses }),
    };
  };

  const targetsOf = new Map(columns.map((column): [PreviewColumn, string[]] => [column, []]));
  const strays: MappingRow[] = [];
  for (const [source, target] of pairsOrNone(map, columns)) {
    const column = findNamed(columns, source);
    if (column) targetsOf.get(column)?.push(target);
    else strays.push(row(source, undefined, target));
  }
  const rows = [...targetsOf].flatMap(([{ name, type }, targets]) =>
    targets.length > 0 ? targets.map((target) => row(name, type, target)) : row(name, type),
  );
  return [...rows, ...strays];
}

function pairsOrNone(map: string | undefined, columns: PreviewColumn[]): NamePair[] {
  try {
    return pairsOf(map, columns);
  } catch {
    return []; // The dry run says what is wrong with it.
  }
}
