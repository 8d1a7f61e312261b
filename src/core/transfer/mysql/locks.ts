import { createHash } from 'node:crypto';
import { Failure } from '../../../protocol/failure';
import type { MysqlConnection } from '../../mysql/connection';
import { ERRNO, errnoOf } from '../../mysql/errors';

/** Long enough for the server to notice that a killed run has gone. */
const LOCK_WAIT_SECONDS = 2;

export function digestOf(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 24);
}

/** The server's named locks, by which one transfer writes a table at a time. They end with their connection. */
export class TransferLocks {
  private readonly ofRun: string;
  private readonly ofTransfer: string;
  private readonly ofTable: string;

  constructor(
    run: string,
    database: string,
    private readonly table: string,
    location: string,
  ) {
    const name = (...parts: string[]): string => `'lakedeck:${digestOf(...parts)}'`;
    this.ofRun = name(run);
    this.ofTransfer = name(database, table, location);
    this.ofTable = name(database, table);
  }

  /** False while another transfer writes the table. The same transfer is refused. */
  async take(connection: MysqlConnection): Promise<boolean> {
    await this.replaceEarlierConnection(connection);
    if (await takeLock(connection, this.ofTransfer)) return this.takeTable(connection);
    const holder = await connection.value(`SELECT IS_USED_LOCK(${this.ofTransfer})`);
    throw new Failure(
      `The same transfer into ${this.table} is already running, on the server's connection ${holder ?? ''}. Let it finish, or stop it.`,
    );
  }

  takeTable(connection: MysqlConnection): Promise<boolean> {
    return takeLock(connection, this.ofTable);
  }

  /** After a cut, the server may keep this run's last connection for hours, with its locks and its statement. */
  private async replaceEarlierConnection(connection: MysqlConnection): Promise<void> {
    const earlier = await connection.value(`SELECT IS_USED_LOCK(${this.ofRun})`);
    if (earlier !== null) {
      await connection.execute(`KILL ${earlier}`).catch((error: unknown) => {
        if (errnoOf(error) !== ERRNO.noSuchThread) throw error;
      });
    }
    if (!(await takeLock(connection, this.ofRun)))
      throw new Failure('The server is still ending the connection that was cut.', { transient: true });
  }
}

async function takeLock(connection: MysqlConnection, name: string): Promise<boolean> {
  const answer = await connection.value(`SELECT GET_LOCK(${name}, ${LOCK_WAIT_SECONDS})`);
  if (answer === null) throw new Failure('The server interrupted the wait for a lock.', { transient: true });
  return answer === '1';
}
