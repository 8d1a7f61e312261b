import { Turns } from '../core/turns';
import type { InputOf, TextRow } from '../protocol/worker';
import type { Call } from './call';
import { queryText, withConnection } from './duckdb';

/** Two transactions at once would not see each other's ledger entries. */
const writes = new Turns();

export function runInWarehouse(input: InputOf<'warehouse'>, call: Call<string>): Promise<TextRow[]> {
  return input.access === 'write' ? writes.take(() => transact(input, call)) : transact(input, call);
}

async function transact({ access, statements }: InputOf<'warehouse'>, call: Call<string>): Promise<TextRow[]> {
  const { database, signal } = call;
  const lease = await database.warehouse.lease(access, signal, (reason) => void (reason && call.report(reason)));
  try {
    return await withConnection(database.instance, signal, async (connection) => {
      let rows: TextRow[] = [];
      await queryText(connection, 'BEGIN');
      for (const statement of statements)
        rows = await call.scans.measure(connection, () => queryText(connection, statement));
      await queryText(connection, 'COMMIT');
      return rows;
    });
  } finally {
    await lease.release();
  }
}
