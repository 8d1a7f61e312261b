import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { throwIfCancelled } from '../core/cancel';
import { Turns } from '../core/turns';
import { connectInUtc, explain, interruptible, queryText } from './duckdb';
import type { Access, Lease, Warehouse } from './warehouse';

const BEGINS = /^(begin|start)\b/i;
const ENDS = /^(commit|end|rollback|abort)\b/i;
const NEEDS_WRITE = /"warehouse" which is attached in read-only mode/;

/** A user's connection, with its temporary tables, settings and transaction. It runs one statement at a time. */
export class Session {
  private connection: DuckDBConnection | undefined;
  /** Held from BEGIN to the transaction's end. */
  private transaction: Lease | undefined;
  private readonly turns = new Turns();

  constructor(
    private readonly instance: DuckDBInstance,
    private readonly warehouse: Warehouse,
  ) {}

  /** Calls `work`, which runs `sql`, with the warehouse attached. It is called again if it turns out to write there. */
  run<T>(
    sql: string,
    signal: AbortSignal,
    onWait: (reason: string | undefined) => void,
    work: (connection: DuckDBConnection) => Promise<T>,
  ): Promise<T> {
    const runWith = async (access: Access): Promise<T> => {
      const lease = this.transaction ?? (await this.warehouse.lease(access, signal, onWait));
      try {
        const connection = (this.connection ??= await this.connect());
        const value = await interruptible(connection, signal, () => work(connection));
        if (BEGINS.test(sql)) this.transaction = lease;
        return value;
      } finally {
        if (ENDS.test(sql) && !(await this.isInTransaction())) this.transaction = undefined;
        if (lease !== this.transaction) await lease.release();
      }
    };
    return this.turns.take(async () => {
      throwIfCancelled(signal);
      if (BEGINS.test(sql)) return runWith('write');
      // DuckDB refuses a write before it does any of it, which tells the two kinds apart better than parsing could.
      return runWith('read').catch((error: unknown) => {
        if (NEEDS_WRITE.test(explain(error).message)) return runWith('write');
        throw error;
      });
    });
  }

  /** Tells whether a transaction was open, and is now rolled back. */
  close(): Promise<boolean> {
    return this.turns.take(async () => {
      this.connection?.closeSync();
      await this.transaction?.release();
      return this.transaction !== undefined;
    });
  }

  private async connect(): Promise<DuckDBConnection> {
    const connection = await connectInUtc(this.instance);
    await connection.run('USE warehouse');
    return connection;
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
