import { quoteText } from '../../sql/quote';
import { parseCommit, parseLoad, type CommitRecord, type Load, type LoadRecord } from '../ledger-format';
import type { Query } from '../../sources/query';

const LOADS = 'warehouse._lakedeck.loads';
export const OVERTAKEN = 'Another transfer has loaded this table meanwhile.';

/** One table's entries in the warehouse's ledger. A load there is one transaction, so each entry is finished. */
export interface WarehouseLedger {
  loads: Load[];
  /** The statements that record a load. They fail if another has been recorded since the ledger was read. */
  record(load: LoadRecord, commit: CommitRecord, options: { forget: boolean }): string[];
  /** Whether this series has been recorded, which a run that lost its cluster can't otherwise know. */
  has(series: string): boolean;
}

export async function readWarehouseLedger(query: Query, table: string): Promise<WarehouseLedger> {
  const name = quoteText(table.toLowerCase());
  const exists = await query(
    "SELECT 1 FROM duckdb_tables() WHERE (database_name, schema_name, table_name) = ('warehouse', '_lakedeck', 'loads')",
  );
  const rows =
    exists.length > 0
      ? await query(`SELECT seq, record, committed FROM ${LOADS} WHERE table_name = ${name} ORDER BY seq`)
      : [];
  const loads = rows.map(([, record, committed]) => ({
    ...parseLoad(record ?? ''),
    finished: true,
    commits: [parseCommit(committed ?? '')],
  }));
  const last = Number(rows.at(-1)?.[0] ?? 0);
  return {
    loads,
    has: (series) => loads.some((load) => load.series === series),
    record: (load, commit, { forget }) => [
      'CREATE SCHEMA IF NOT EXISTS warehouse._lakedeck',
      `CREATE TABLE IF NOT EXISTS ${LOADS} (table_name VARCHAR, seq BIGINT, record VARCHAR, committed VARCHAR, PRIMARY KEY (table_name, seq))`,
      `SELECT error('${OVERTAKEN}') FROM ${LOADS} WHERE table_name = ${name} AND seq > ${last}`,
      `INSERT INTO ${LOADS} VALUES (${name}, ${last + 1}, ${quoteText(JSON.stringify(load))}, ${quoteText(JSON.stringify(commit))})`,
      ...(forget ? [`DELETE FROM ${LOADS} WHERE table_name = ${name} AND seq <= ${last}`] : []),
    ],
  };
}
