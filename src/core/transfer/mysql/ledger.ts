import { Failure } from '../../../protocol/failure';
import { OWN_TABLE_PREFIX } from '../../mysql/catalog';
import type { MysqlConnection } from '../../mysql/connection';
import { ERRNO, errnoOf, isDenied } from '../../mysql/errors';
import { mysqlText } from '../../mysql/quote';
import { parseCommit, parseLoad, type CommitRecord, type Load, type LoadRecord } from '../ledger-format';

const LOADS = `${OWN_TABLE_PREFIX}loads`;
const COMMITS = `${OWN_TABLE_PREFIX}commits`;

const CREATE = [
  `CREATE TABLE IF NOT EXISTS ${COMMITS} (
    run VARBINARY(64) NOT NULL, part INT NOT NULL, record LONGBLOB NOT NULL, PRIMARY KEY (run, part)
  ) ENGINE = InnoDB COMMENT = 'Lakedeck: the partitions that each run has committed'`,
  `CREATE TABLE IF NOT EXISTS ${LOADS} (
    seq BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, run VARBINARY(64) NOT NULL UNIQUE, table_name VARBINARY(256) NOT NULL,
    state ENUM('open', 'stopped', 'finished') NOT NULL, record BLOB NOT NULL, KEY (table_name)
  ) ENGINE = InnoDB COMMENT = 'Lakedeck: the runs that have loaded each table'`,
];

export const TAKEN_OVER = 'Another transfer into this table has taken over from this one.';

/** One table's entries in the ledger, which lives in the target database so that it commits with the rows. */
export class Ledger {
  private readonly ofTable: string;
  private readonly ofRun: string;
  private exists = false;

  constructor(
    private readonly table: string,
    private readonly run: string,
  ) {
    this.ofTable = `table_name = ${mysqlText(table)}`;
    this.ofRun = `run = ${mysqlText(run)}`;
  }

  /** With `takeOver`, first waits for the open transactions of earlier runs and bars new ones, so the answer is final. */
  async read(connection: MysqlConnection, { takeOver }: { takeOver: boolean }): Promise<Load[]> {
    const rows = await connection
      .rows(`SELECT run, state, record FROM ${LOADS} WHERE ${this.ofTable} ORDER BY seq`)
      .catch((error: unknown) => {
        if (errnoOf(error) === ERRNO.noSuchTable || isDenied(error)) return undefined;
        throw error;
      });
    this.exists = rows !== undefined;
    if (!rows?.length) return [];
    const loads = new Map<unknown, Load>();
    for (const [run, state, record] of rows) {
      if (takeOver && state === 'open')
        await connection.execute(
          `UPDATE ${LOADS} SET state = 'stopped' WHERE run = ${mysqlText(run ?? '')} AND state = 'open'`,
        );
      loads.set(run, { ...parseLoad(record ?? ''), finished: state === 'finished', commits: [] });
    }
    const commits = await connection.rows(
      `SELECT run, c.record FROM ${COMMITS} c JOIN ${LOADS} USING (run) WHERE ${this.ofTable}`,
    );
    for (const [run, record] of commits) loads.get(run)?.commits.push(parseCommit(record ?? ''));
    return [...loads.values()];
  }

  /** Makes the ledger's tables, and tells whether the user may. */
  async ensure(connection: MysqlConnection): Promise<boolean> {
    try {
      if (!this.exists) for (const statement of CREATE) await connection.execute(statement);
      return (this.exists = true);
    } catch (error) {
      if (isDenied(error)) return false;
      throw error;
    }
  }

  /** For a table that has been emptied, dropped or replaced. */
  async forget(connection: MysqlConnection): Promise<void> {
    if (!this.exists) return;
    // By key, so that the rows of other tables' running transfers are not locked.
    for (const [run] of await connection.rows(`SELECT run FROM ${LOADS} WHERE ${this.ofTable} ORDER BY seq`)) {
      for (const table of [COMMITS, LOADS])
        await connection.execute(`DELETE FROM ${table} WHERE run = ${mysqlText(run ?? '')}`);
    }
  }

  async open(connection: MysqlConnection, record: LoadRecord): Promise<void> {
    const values = [this.run, this.table, 'open', JSON.stringify(record)].map(mysqlText).join(', ');
    await connection.execute(
      `INSERT INTO ${LOADS} (run, table_name, state, record) VALUES (${values}) ON DUPLICATE KEY UPDATE seq = seq`,
    );
  }

  /** Adds nothing once another run has taken over, and until it commits, holds that run back. */
  claimSql(part: number, record: CommitRecord): string {
    return `INSERT INTO ${COMMITS} (run, part, record) SELECT run, ${part}, ${mysqlText(JSON.stringify(record))}
      FROM ${LOADS} WHERE ${this.ofRun} AND state = 'open' LOCK IN SHARE MODE`;
  }

  /** Marks this run's series as finished. */
  async finish(connection: MysqlConnection, series: string): Promise<void> {
    const rows = await connection.rows(
      `SELECT run, record FROM ${LOADS} WHERE ${this.ofTable} AND state != 'finished'`,
    );
    const runs = rows
      .filter(([, record]) => parseLoad(record ?? '').series === series)
      .map(([run]) => mysqlText(run ?? ''));
    if (runs.length > 0)
      await connection.execute(`UPDATE ${LOADS} SET state = 'finished' WHERE run IN (${runs.join(', ')})`);
  }

  /** Whether this run's entries are still a staging table's. It fails if another run has taken over. */
  async isStaged(connection: MysqlConnection): Promise<boolean> {
    const [[state, isHere] = []] = await connection.rows(
      `SELECT state, ${this.ofTable} FROM ${LOADS} WHERE ${this.ofRun}`,
    );
    if (isHere === '0') return false;
    if (state !== 'open') throw new Failure(TAKEN_OVER);
    return true;
  }

  /** Makes a staging table's entries those of the table that now has its rows. */
  async handOver(connection: MysqlConnection, table: string): Promise<void> {
    const target = new Ledger(table, this.run);
    target.exists = true;
    await target.forget(connection);
    await connection.execute(`UPDATE ${LOADS} SET ${target.ofTable}, state = 'finished' WHERE ${this.ofTable}`);
  }
}
