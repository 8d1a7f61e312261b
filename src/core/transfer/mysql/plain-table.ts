import type { MysqlConnection } from '../../mysql/connection';
import { errnoOf, isDenied } from '../../mysql/errors';
import { mysqlText } from '../../mysql/quote';
import { readReferences } from './references';
import { readDefinition } from './table';

const NEEDS_SUPER_FOR_TRIGGER = 1419;

/** Whether `copy`, made by CREATE TABLE LIKE, lacks nothing: that leaves out triggers, foreign keys and checks' names. */
export async function isPlainTable(connection: MysqlConnection, table: string, copy: string): Promise<boolean> {
  const trigger = `SELECT 1 FROM information_schema.triggers
    WHERE event_object_schema = DATABASE() AND event_object_table = ${mysqlText(table)} LIMIT 1`;
  return (
    !/^\s*CONSTRAINT |WITH SYSTEM VERSIONING/m.test(await readDefinition(connection, table)) &&
    (await connection.value(trigger)) === null &&
    (await readReferences(connection, table)).length === 0 &&
    (await seesTriggers(connection, copy))
  );
}

/** Without the TRIGGER right, a table's triggers are invisible. Trying it tells, whichever role it comes from. */
async function seesTriggers(connection: MysqlConnection, copy: string): Promise<boolean> {
  try {
    await connection.execute(`DROP TRIGGER IF EXISTS ${copy}`);
    await connection.execute(`CREATE TRIGGER ${copy} BEFORE DELETE ON ${copy} FOR EACH ROW DO 0`);
    await connection.execute(`DROP TRIGGER ${copy}`);
    return true;
  } catch (error) {
    if (errnoOf(error) === NEEDS_SUPER_FOR_TRIGGER) return isGrantedTriggers(connection);
    if (isDenied(error)) return false;
    throw error;
  }
}

/** With a binary log, the server refuses the try before it looks at that right. Of several grants, any may be the one that counts. */
async function isGrantedTriggers(connection: MysqlConnection): Promise<boolean> {
  const isOwn = `grantee = CONCAT("'", REPLACE(CURRENT_USER(), '@', "'@'"), "'")`;
  const onServer = `SELECT 1 FROM information_schema.user_privileges
    WHERE ${isOwn} AND privilege_type = 'TRIGGER' /*!80016 AND NOT @@partial_revokes */`;
  const onDatabase = `SELECT MAX(privilege_type = 'TRIGGER'), MAX(HEX(REPLACE(table_schema, '\\\\', '')) = HEX(DATABASE()))
    FROM information_schema.schema_privileges WHERE ${isOwn} AND DATABASE() LIKE table_schema GROUP BY HEX(table_schema)`;
  if ((await connection.value(onServer)) !== null) return true;
  const grants = await connection.rows(onDatabase);
  return grants.every(([hasRight]) => hasRight === '1') && grants.some(([, namesDatabase]) => namesDatabase === '1');
}
