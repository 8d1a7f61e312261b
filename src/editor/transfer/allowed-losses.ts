import { sameName } from '../../core/transfer/mapping';
import type { Loss, TransferSpec } from '../../core/transfer/spec';

/** A column's name as `allow` spells it. */
export function allowKey(allow: TransferSpec['allow'], column: string): string {
  return Object.keys(allow ?? {}).find((key) => sameName(key, column)) ?? column;
}

export function allowedLosses(allow: TransferSpec['allow'], column: string): Loss[] {
  return Object.entries(allow ?? {}).flatMap(([key, losses]) => (sameName(key, column) ? losses : []));
}
