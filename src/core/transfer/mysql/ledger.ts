import { Failure } from '../../../protocol/failure';
import { countOf } from '../../../protocol/wording';
import type { MysqlConnection } from '../../mysql/connection';
import { mysqlText } from '../../mysql/quote';
import { parseCommit, parseLoad, type CommitRecord, type Load, type LoadRecord } from '../ledger-format';
import { COMMITS, LOADS } from './ledger-tables';

export const TAKEN_OVER = 'Another transfer into this table has taken over from this one.';

interface Entry {
  /** As SQL. */
  run: string;
  state: string;
  record: string;
}

/**
 * One table's entries in the ledger, which lives in the target database so that it commits with the rows.
 * They are changed by key, so that those of other tables' running transfers are not locked.
 */
export class Ledger {
  private readonly ofTable: string;
  private readonly run: string;
  private runsRead = new Set<string>();

  constructor(
    private readonly table: string,
    private readonly runId: string,
  ) {
    this.ofTable = `table_name = ${mysqlText(table)}`;
    this.run = mysqlText(runId);
  }

  /** Waits for the open transactions of earlier runs and bars new ones, so that what is read next is final. */
  async takeOver(connection: MysqlConnection): Promise<void> {
    const isLive = "state IN ('open', 'swapping')";
    for (const { run } of await this.entries(connection, isLive))
      await connection.execute(`UPDATE ${LOADS} SET state = 'stopped' WHERE run = ${run} AND ${isLive}`);
  }

  async read(connection: MysqlConnection): Promise<Load[]> {
    const loads = new Map<string, Load>();
    for (const { run, state, record } of await this.entries(connection))
      loads.set(run, { ...parseLoad(record), finished: state === 'finished', commits: [] });
    this.runsRead = new Set(loads.keys());
    const commits = await connection.rows(
      `SELECT run, c.record FROM ${COMMITS} c JOIN ${LOADS} USING (run) WHERE ${this.ofTable}`,
    );
    for (const [run, record] of commits) loads.get(mysqlText(run ?? ''))?.commits.push(parseCommit(record ?? ''));
    return [...loads.values()];
  }

  /** A cut connection loses the table's lock, and another run may have loaded the table before it came back. */
  async checkNoRunSinceRead(connection: MysqlConnection): Promise<void> {
    const others = await this.entries(connection, `run != ${this.run}`);
    if (others.some(({ run }) => !this.runsRead.has(run))) throw new Failure(TAKEN_OVER);
  }

  /** For a table that has been emptied, dropped or replaced. */
  async forget(connection: MysqlConnection): Promise<void> {
    for (const { run } of await this.entries(connection)) {
      for (const table of [COMMITS, LOADS]) await connection.execute(`DELETE FROM ${table} WHERE run = ${run}`);
    }
  }

  async open(connection: MysqlConnection, record: LoadRecord): Promise<void> {
    const values = [this.runId, this.table, 'open', JSON.stringify(record)].map(mysqlText).join(', ');
    await connection.execute(
      `INSERT INTO ${LOADS} (run, table_name, state, record) VALUES (${values}) ON DUPLICATE KEY UPDATE seq = seq`,
    );
  }

  /** Adds nothing once another run has taken over, and until it commits, holds that run back. */
  claimSql(part: number, record: CommitRecord): string {
    return `INSERT INTO ${COMMITS} (run, part, record) SELECT run, ${part}, ${mysqlText(JSON.stringify(record))}
      FROM ${LOADS} WHERE run = ${this.run} AND state = 'open' LOCK IN SHARE MODE`;
  }

  /** Marks this run's series as finished, if the server still has all the partitions that it said it had committed. */
  async finish(connection: MysqlConnection, series: string, partitions: number): Promise<void> {
    const lost = partitions - Number(await connection.value(`SELECT COUNT(*) FROM ${COMMITS} WHERE run = ${this.run}`));
    if (lost > 0) {
      throw new Failure(
        `${this.table} has lost ${countOf(lost, 'committed partition')}, to a crash, a failover or another transfer. The same transfer again loads only what is missing.`,
      );
    }
    for (const { run, record } of await this.entries(connection, "state != 'finished'")) {
      if (parseLoad(record).series === series)
        await connection.execute(`UPDATE ${LOADS} SET state = 'finished' WHERE run = ${run}`);
    }
  }

  /** Whether this run's entries are still a staging table's. It fails if another run has taken over. */
  async isStaged(connection: MysqlConnection): Promise<boolean> {
    const state = await connection.value(`SELECT state FROM ${LOADS} WHERE run = ${this.run}`);
    if (state === null || state === 'stopped') throw new Failure(TAKEN_OVER);
    return state !== 'finished';
  }

  /** A rename can't be part of a transaction, so the intent is recorded first, for the run after a crash. */
  async markSwapping(connection: MysqlConnection): Promise<void> {
    await connection.execute(`UPDATE ${LOADS} SET state = 'swapping' WHERE run = ${this.run}`);
  }

  async isSwapping(connection: MysqlConnection): Promise<boolean> {
    return (await this.entries(connection, "state = 'swapping'")).length > 0;
  }

  /** Makes a staging table's entries those of the table that now has its rows. */
  async handOver(connection: MysqlConnection, table: string): Promise<void> {
    const target = new Ledger(table, this.runId);
    await target.forget(connection);
    for (const { run } of await this.entries(connection))
      await connection.execute(`UPDATE ${LOADS} SET ${target.ofTable}, state = 'finished' WHERE run = ${run}`);
  }

  private async entries(connection: MysqlConnection, condition = 'TRUE'): Promise<Entry[]> {
    const rows = await connection.rows(
      `SELECT run, state, record FROM ${LOADS} WHERE ${this.ofTable} AND ${condition} ORDER BY seq`,
    );
    return rows.map(([run, state, record]) => ({
      run: mysqlText(run ?? ''),
      state: state ?? '',
      record: record ?? '',
    }));
  }
}
