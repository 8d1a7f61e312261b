import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { pause, throwIfCancelled } from '../core/cancel';
import { Turns } from '../core/turns';
import { WRITE_CONFLICT } from '../core/sql/write-conflict';
import { Failure } from '../protocol/failure';
import type { SessionState } from '../protocol/worker';
import type { ProcessState } from './process-state';
import { connectInUtc, explain, interruptible, queryText } from './duckdb';
import type { StatementTraits } from '../core/sql/statement-traits';
import type { Access, Lease, Warehouse } from './warehouse';

const NEEDS_WRITE = /"warehouse"+ .* in read-only mode/;
const MAX_CONFLICTS = 50;

export interface SessionWork<T> {
  traits: StatementTraits;
  signal: AbortSignal;
  onWait: (reason: string | undefined) => void;
  /** Runs the statement. With `read`, the warehouse may be open for writing all the same, for another statement. */
  execute: (connection: DuckDBConnection, access: Access | undefined) => Promise<T>;
}

/** A user's connection, with its temporary tables, settings and transaction. It runs one statement at a time. */
export class Session {
  /** The user has taken DuckDB's profiler over. */
  ownsProfiler = false;
  private connection: DuckDBConnection | undefined;
  /** Held from BEGIN to the transaction's end. */
  private transaction: Lease | undefined;
  private database: 'memory' | 'warehouse' | 'chosen by the user' = 'memory';
  private hasState = false;
  private readonly turns = new Turns();

  constructor(
    private readonly instance: DuckDBInstance,
    private readonly warehouse: Warehouse,
    private readonly processState: ProcessState,
  ) {}

  get state(): SessionState {
    return this.transaction ? 'transaction' : this.hasState && 'state';
  }

  /**
   * Runs a statement with the least hold on the warehouse: none, then reading, then writing. DuckDB refuses a statement
   * that needs more before it does any of it, which tells them apart better than parsing could.
   */
  run<T>(work: SessionWork<T>): Promise<T> {
    const { traits, signal } = work;
    return this.turns.take(async () => {
      throwIfCancelled(signal);
      if (traits.begins) return this.runWith('write', work);
      if (
        traits.mayNotNeedWarehouse &&
        !this.transaction &&
        this.database !== 'chosen by the user' &&
        !this.warehouse.redefinesFunctions
      ) {
        try {
          return await this.runWith(undefined, work);
        } catch (error) {
          if (!/Catalog|Binder|Extension|Autoload/i.test(explain(error).kind ?? '')) throw error;
        }
      }
      return this.runInWarehouse(work);
    });
  }

  /** Tells whether a transaction was open, and is now rolled back. */
  close(): Promise<boolean> {
    return this.turns.take(async () => {
      this.connection?.closeSync();
      await this.transaction?.release();
      await this.processState.undo();
      return this.transaction !== undefined;
    });
  }

  /** Writers in other processes wait for each other. Those in one would fail instead, so the loser goes again. */
  private async runInWarehouse<T>(work: SessionWork<T>): Promise<T> {
    let access: Access = 'read';
    for (let conflicts = 0; ;) {
      try {
        return await this.runWith(access, work);
      } catch (error) {
        const { message } = explain(error);
        if (access === 'read' && NEEDS_WRITE.test(message)) access = 'write';
        else if (this.transaction || !WRITE_CONFLICT.test(message) || ++conflicts > MAX_CONFLICTS) throw error;
        else await pause(Math.random() * 10 * conflicts, work.signal);
      }
    }
  }

  private async runWith<T>(
    access: Access | undefined,
    { traits, signal, onWait, execute }: SessionWork<T>,
  ): Promise<T> {
    const lease = this.transaction ?? (access && (await this.warehouse.lease(access, signal, onWait)));
    try {
      const connection = (this.connection ??= await connectInUtc(this.instance));
      if (traits.commits && this.transaction) await refuseIfAborted(connection);
      const database = lease ? 'warehouse' : 'memory';
      if (this.database !== database && this.database !== 'chosen by the user')
        await connection.run(`USE ${(this.database = database)}`);
      const run = (): Promise<T> => interruptible(connection, signal, () => execute(connection, access));
      const value = await (traits.changesProcess ? this.processState.track(run) : run());
      if (traits.begins) this.transaction = lease;
      if (traits.setsSearchPath) {
        // After a reset, DuckDB is back at its in-memory database, where a new table would be lost.
        const [[path] = []] = await queryText(connection, "SELECT current_setting('search_path')");
        this.database = path ? 'chosen by the user' : 'memory';
      }
      if (traits.definesFunction) await this.warehouse.noteFunctions(connection);
      this.hasState ||= traits.keepsState;
      this.ownsProfiler ||= traits.profiles;
      return value;
    } finally {
      if (traits.ends && !(await this.isInTransaction())) this.transaction = undefined;
      if (lease !== this.transaction) await lease?.release();
    }
  }

  /** A COMMIT may fail and end the transaction, or not parse and leave it open. */
  private async isInTransaction(): Promise<boolean> {
    const { connection } = this;
    if (!connection) return false;
    const currentId = async (): Promise<string> => (await queryText(connection, 'SELECT txid_current()')).join();
    try {
      return (await currentId()) === (await currentId());
    } catch {
      return true; // Only a transaction that has failed refuses queries.
    }
  }
}

/** DuckDB answers the COMMIT of a failed transaction with success, and rolls it back. */
async function refuseIfAborted(connection: DuckDBConnection): Promise<void> {
  try {
    await connection.run('SELECT 1');
  } catch {
    await connection.run('ROLLBACK');
    throw new Failure(
      'Nothing was committed: a statement in this transaction failed or was cancelled, so it was rolled back.',
    );
  }
}
