import { OWN_TABLE_PREFIX } from '../../mysql/catalog';
import type { MysqlConnection } from '../../mysql/connection';
import { ERRNO, errnoOf, isDenied } from '../../mysql/errors';
import { mysqlText } from '../../mysql/quote';

export const LOADS = `${OWN_TABLE_PREFIX}loads`;
export const COMMITS = `${OWN_TABLE_PREFIX}commits`;

const CREATE = [
  `CREATE TABLE IF NOT EXISTS ${COMMITS} (
    run VARBINARY(64) NOT NULL, part INT NOT NULL, record LONGBLOB NOT NULL, PRIMARY KEY (run, part)
  ) ENGINE = InnoDB COMMENT = 'Lakedeck: the partitions that each run has committed'`,
  `CREATE TABLE IF NOT EXISTS ${LOADS} (
    seq BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, run VARBINARY(64) NOT NULL UNIQUE, table_name VARBINARY(256) NOT NULL,
    state ENUM('open', 'swapping', 'stopped', 'finished') NOT NULL, record BLOB NOT NULL, KEY (table_name)
  ) ENGINE = InnoDB COMMENT = 'Lakedeck: the runs that have loaded each table'`,
];

/** Between them they need every right that the ledger does. */
const USES = [
  `INSERT INTO ${COMMITS} (run) SELECT run FROM ${LOADS}`,
  `INSERT INTO ${LOADS} (run) SELECT run FROM ${COMMITS}`,
  `UPDATE ${LOADS} SET state = state`,
  `DELETE FROM ${COMMITS} WHERE FALSE`,
  `DELETE FROM ${LOADS} WHERE FALSE`,
];

export type LedgerAccess = 'ready' | 'absent' | 'denied';

export async function probeLedger(connection: MysqlConnection): Promise<LedgerAccess> {
  const access = await probe(connection, USES);
  return access === 'absent' && (await probe(connection, CREATE)) === 'denied' ? 'denied' : access;
}

export async function createLedger(connection: MysqlConnection): Promise<void> {
  for (const statement of CREATE) await connection.execute(statement);
}

/** Preparing a statement checks the user's rights, and writes nothing. */
async function probe(connection: MysqlConnection, statements: string[]): Promise<LedgerAccess> {
  let access: LedgerAccess = 'ready';
  for (const statement of statements) {
    try {
      await connection.execute(`PREPARE probe FROM ${mysqlText(statement)}`);
    } catch (error) {
      if (isDenied(error)) return 'denied';
      if (errnoOf(error) !== ERRNO.noSuchTable) throw error;
      access = 'absent';
    }
  }
  return access;
}
