import type { ParquetSource } from '../../protocol/source';
import { formatCount } from '../../protocol/wording';
import { floatText } from '../sql/export-sql';

const SHOWN_CHARACTERS = 60;

/** From a scan's `file_at` and `row_at`. */
export function describeRow(
  source: ParquetSource,
  file: string | null | undefined,
  row: string | null | undefined,
): string {
  return `${source.files[Number(file)]?.name ?? ''}, row ${formatCount(Number(row) + 1)}`;
}

/** SQL for a value as a message shows it. */
export function shownValue(sql: string, type = ''): string {
  const text = floatText(sql, type);
  return `if(length(${text}) > ${SHOWN_CHARACTERS}, left(${text}, ${SHOWN_CHARACTERS}) || '…', ${text})`;
}
