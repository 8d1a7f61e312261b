import { createHash } from 'node:crypto';
import { detailsOf, Failure } from '../../../protocol/failure';
import type { MysqlAddress } from '../../../protocol/mysql';
import { MysqlConnection } from '../../mysql/connection';
import { asPermanent } from '../../mysql/errors';
import type { Run } from '../../runs/run';
import type { Attempt } from '../../runs/stage';
import { readProfile, type Profile } from './profile';

/** Long enough for the server to notice that a killed run has gone. */
const LOCK_WAIT_SECONDS = 2;
const A_WEEK_SECONDS = 7 * 24 * 3600;

export function digestOf(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 24);
}

/** A transfer's own connection, for everything but the rows. It holds the transfer's locks, and comes back after a cut. */
export class Control {
  private readonly locks: string[] = [];

  private constructor(
    readonly address: MysqlAddress,
    readonly profile: Profile,
    private readonly run: Run,
    private connection: MysqlConnection | undefined,
  ) {}

  static async open(address: MysqlAddress, run: Run): Promise<Control> {
    const connection = await MysqlConnection.open(address, run.signal).catch((error: unknown) => {
      throw asPermanent(error);
    });
    try {
      return new Control(address, await readProfile(connection), run, connection);
    } catch (error) {
      connection.destroy();
      throw error;
    }
  }

  /** One transfer writes a table at a time. The same one is refused; another waits its turn. */
  async lock(table: string, location: string): Promise<void> {
    if (this.profile.product === 'AnalyticDB') return;
    const connection = await this.connect();
    await connection.execute(`SET wait_timeout = ${A_WEEK_SECONDS}`);
    const ofTransfer = `lakedeck:${digestOf(this.address.database, table, location)}`;
    if (!(await takeLock(connection, ofTransfer))) {
      const holder = await connection.value(`SELECT IS_USED_LOCK('${ofTransfer}')`);
      throw new Failure(
        `The same transfer into ${table} is already running, on the server's connection ${holder ?? ''}. Let it finish, or stop it.`,
      );
    }
    const ofTable = `lakedeck:${digestOf(this.address.database, table)}`;
    for (let tries = 0; !(await takeLock(connection, ofTable)); tries++) {
      if (tries === 0) this.run.note(`Waiting for another transfer into ${table} to finish.`);
    }
    this.locks.push(ofTransfer, ofTable);
  }

  /** `work` starts over after a transient failure, so it must be safe to repeat. */
  use<T>(attempt: Attempt, work: (connection: MysqlConnection) => Promise<T>): Promise<T> {
    return attempt.retrying(async () => {
      try {
        return await work(await this.connect());
      } catch (error) {
        // Cutting it also ends any transaction that the failure has left open.
        if (detailsOf(error).transient) {
          this.connection?.destroy();
          this.connection = undefined;
        }
        throw error;
      }
    });
  }

  /** For tidying up after a failure, which a second failure must not hide. */
  async tidy(work: (connection: MysqlConnection) => Promise<unknown>): Promise<void> {
    if (this.connection) await work(this.connection).catch(() => undefined);
  }

  close(): void {
    this.connection?.close();
  }

  private async connect(): Promise<MysqlConnection> {
    if (this.connection) return this.connection;
    const connection = (this.connection = await MysqlConnection.open(this.address, this.run.signal));
    for (const name of this.locks) {
      if (!(await takeLock(connection, name)))
        throw new Failure('Another connection holds the lock on the table.', { transient: true });
    }
    return connection;
  }
}

async function takeLock(connection: MysqlConnection, name: string): Promise<boolean> {
  return (await connection.value(`SELECT GET_LOCK('${name}', ${LOCK_WAIT_SECONDS})`)) === '1';
}
