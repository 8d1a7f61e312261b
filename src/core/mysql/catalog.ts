import type { MysqlAddress } from '../../protocol/mysql';
import { MysqlConnection } from './connection';

/** Lakedeck's own tables in a target database start with this. */
export const OWN_TABLE_PREFIX = '_lakedeck_';

/** The user's tables in the address's database. */
export async function listTables(address: MysqlAddress): Promise<string[]> {
  const connection = await MysqlConnection.open(address);
  try {
    const rows = await connection.rows("SHOW FULL TABLES WHERE Table_type != 'VIEW'");
    return rows.map(([name]) => name ?? '').filter((name) => !name.startsWith(OWN_TABLE_PREFIX));
  } finally {
    connection.close();
  }
}
