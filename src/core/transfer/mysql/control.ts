import { detailsOf, Failure } from '../../../protocol/failure';
import type { MysqlAddress } from '../../../protocol/mysql';
import { MysqlConnection } from '../../mysql/connection';
import { Unreached } from '../../mysql/errors';
import type { Attempt } from '../../runs/stage';
import { step, type Transfer } from '../context';
import { Failover } from './failover';
import { TransferLocks } from './locks';
import { readProfile, type Profile } from './profile';

/** It idles while the rows load. */
const SESSION = `SET wait_timeout = ${7 * 24 * 3600}`;

/** A transfer's own connection, for everything but the rows. It holds the transfer's locks, and comes back after a cut. */
export class Control {
  readonly failover = new Failover();
  private connection: MysqlConnection | undefined;
  private wasReached = false;
  private knownProfile: Profile | undefined;
  private locks: TransferLocks | undefined;
  private hasTurn = false;

  constructor(
    private readonly transfer: Transfer,
    readonly address: MysqlAddress,
    private readonly askedTable: string,
  ) {}

  get profile(): Profile {
    if (!this.knownProfile) throw new Error('The connection has not been opened.');
    return this.knownProfile;
  }

  /** The target's name as the server keeps it. */
  get table(): string {
    return this.profile.foldsTableNames ? this.askedTable.toLowerCase() : this.askedTable;
  }

  /** Connects, and waits until no other transfer writes the table. */
  async open(): Promise<void> {
    while (!this.hasTurn) {
      await step(this.transfer, 'connect', 'Connecting', (attempt) => attempt.retrying(() => this.connect()));
      await this.waitForTurn();
    }
  }

  /** `work` starts over after a transient failure, so it must be safe to repeat. */
  use<T>(attempt: Attempt, work: (connection: MysqlConnection) => Promise<T>): Promise<T> {
    return attempt.retrying(async () => {
      const connection = await this.connect();
      try {
        this.hasTurn ||= (await this.locks?.takeTable(connection)) ?? true;
        if (this.hasTurn) return await work(connection);
        throw new Failure(`Another transfer is writing ${this.table}.`, { transient: true });
      } catch (cause) {
        const error = this.failover.judge(cause);
        // A new connection may reach the new primary.
        if (error !== cause) this.cut();
        // After a deadlock or a lock wait, the connection and its locks are still good.
        else if (detailsOf(error).transient) await connection.execute('ROLLBACK').catch(() => this.cut());
        throw error;
      }
    });
  }

  /** For tidying up after a failure, which a second failure must not hide. */
  async tidy(work: (connection: MysqlConnection) => Promise<unknown>): Promise<void> {
    if (this.connection && this.hasTurn) await work(this.connection).catch(() => undefined);
  }

  close(): void {
    this.connection?.close();
  }

  /** Outside any task: waiting transfers could otherwise fill the slots that the one they wait for needs. */
  private async waitForTurn(): Promise<void> {
    if (!this.hasTurn) this.transfer.run.note(`Waiting for another transfer into ${this.table} to finish.`);
    try {
      while (!this.hasTurn && this.connection && this.locks) this.hasTurn = await this.locks.takeTable(this.connection);
    } catch (error) {
      this.cut();
      if (!detailsOf(error).transient) throw error;
    }
  }

  private async connect(): Promise<MysqlConnection> {
    if (this.connection) return this.connection;
    const { run, source, dryRun } = this.transfer;
    try {
      const connection = (this.connection = await MysqlConnection.open(this.address, run.signal));
      this.knownProfile ??= await readProfile(connection);
      if (!dryRun && this.profile.product !== 'AnalyticDB') {
        this.locks ??= new TransferLocks(run.id, this.address.database, this.table, source.location);
        await connection.execute(SESSION);
        await checkConnectionLimit(connection);
      }
      this.hasTurn = (await this.locks?.take(connection)) ?? true;
      return connection;
    } catch (error) {
      this.cut();
      // Until a server has answered once, nothing is worth a retry: the address is more likely wrong.
      if (error instanceof Unreached && !this.wasReached)
        throw new Failure(error.message, { ...error.details, transient: false });
      throw error;
    } finally {
      this.wasReached = true;
    }
  }

  private cut(): void {
    this.connection?.destroy();
    this.connection = undefined;
    this.hasTurn = false;
  }
}

/** The rows would wait for ever for the connection that holds the locks. */
async function checkConnectionLimit(connection: MysqlConnection): Promise<void> {
  const [[, limit] = []] = await connection.rows("SHOW VARIABLES LIKE 'max_user_connections'");
  if (limit !== '1') return;
  throw new Failure('A transfer needs at least 2 connections, and this user may have 1. Raise max_user_connections.');
}
