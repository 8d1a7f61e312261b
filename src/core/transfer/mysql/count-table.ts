import type { MysqlConnection } from '../../mysql/connection';
import { mysqlName } from '../../mysql/quote';

export async function countTable(connection: MysqlConnection, table: string): Promise<number> {
  return Number(await connection.value(`SELECT COUNT(*) FROM ${mysqlName(table)}`));
}
