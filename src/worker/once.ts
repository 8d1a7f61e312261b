import type { DuckDBConnection } from '@duckdb/node-api';
import type { Query } from '../core/sources/query';
import { quoteText } from '../core/sql/quote';
import { Turns } from '../core/turns';
import { inTransaction, queryText } from './duckdb';

const RECEIPTS = 'warehouse._lakedeck.statements';
const turns = new Turns();
let isPruned = false;

type Outcome = { rowsChanged?: number };

/** Commits a write together with a receipt, so that it is not repeated when its cluster dies before it can answer. */
export async function writeOnce(
  connection: DuckDBConnection,
  id: string,
  write: () => Promise<Outcome>,
): Promise<Outcome> {
  await turns.take(() => prepare(connection));
  return inTransaction(connection, 'BEGIN', async () => {
    const outcome = await write();
    await connection.run(`INSERT INTO ${RECEIPTS} VALUES (${quoteText(id)}, ${outcome.rowsChanged ?? 'NULL'}, now())`);
    return outcome;
  });
}

/** Keeps a statement from writing without a receipt, when another one happens to have the warehouse open for writing. */
export function readOnly(connection: DuckDBConnection, work: () => Promise<Outcome>): Promise<Outcome> {
  return inTransaction(connection, 'BEGIN READ ONLY', work);
}

/** What an earlier attempt at the statement did, if it committed. */
export async function findReceipt(query: Query, id: string): Promise<Outcome | undefined> {
  const tables = await query(
    "SELECT 1 FROM duckdb_tables() WHERE (database_name, schema_name, table_name) = ('warehouse', '_lakedeck', 'statements')",
  );
  const [receipt] =
    tables.length > 0 ? await query(`SELECT rows_changed FROM ${RECEIPTS} WHERE id = ${quoteText(id)}`) : [];
  return receipt && { rowsChanged: receipt[0] ? Number(receipt[0]) : undefined };
}

async function prepare(connection: DuckDBConnection): Promise<void> {
  await queryText(
    connection,
    `CREATE SCHEMA IF NOT EXISTS warehouse._lakedeck;
    CREATE TABLE IF NOT EXISTS ${RECEIPTS} (id VARCHAR, rows_changed BIGINT, written TIMESTAMPTZ)`,
  );
  if (!isPruned) await queryText(connection, `DELETE FROM ${RECEIPTS} WHERE written < now() - INTERVAL 1 DAY`);
  isPruned = true;
}
