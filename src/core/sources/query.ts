import type { SourceColumn } from '../../protocol/source';
import type { TextRow } from '../../protocol/worker';

/** Runs SQL in DuckDB, with UTC as the time zone. */
export type Query = (sql: string) => Promise<TextRow[]>;

export async function describeColumns(query: Query, select: string): Promise<SourceColumn[]> {
  const rows = await query(`DESCRIBE ${select}`);
  return rows.map(([name, type]) => ({ name: name ?? '', type: type ?? '' }));
}
