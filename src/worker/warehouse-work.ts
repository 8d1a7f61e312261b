import type { InputOf, TextRow } from '../protocol/worker';
import type { Call } from './call';
import { queryText, withConnection } from './duckdb';

export async function runInWarehouse(
  { access, statements }: InputOf<'warehouse'>,
  call: Call<string>,
): Promise<TextRow[]> {
  const { database, signal } = call;
  const lease = await database.warehouse.lease(access, signal, (reason) => void (reason && call.report(reason)));
  try {
    return await withConnection(database.instance, signal, async (connection) => {
      let rows: TextRow[] = [];
      await queryText(connection, 'BEGIN');
      for (const statement of statements) rows = await queryText(connection, statement);
      await queryText(connection, 'COMMIT');
      return rows;
    });
  } finally {
    await lease.release();
  }
}
