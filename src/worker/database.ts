import { join } from 'node:path';
import type { DuckDBInstance } from '@duckdb/node-api';
import type { Query } from '../core/sources/query';
import type { Resources, WorkerOptions } from '../protocol/worker';
import { openDuckDb, queryText, withConnection } from './duckdb';
import { ProcessState } from './process-state';
import { Session } from './session';
import { Spool } from './spool';
import { Warehouse } from './warehouse';

/** All that a worker holds in DuckDB. */
export class Database {
  private readonly sessions = new Map<string, Session>();
  private openingSpool: Promise<Spool> | undefined;
  private openingEncoder: Promise<DuckDBInstance> | undefined;

  private constructor(
    readonly instance: DuckDBInstance,
    readonly warehouse: Warehouse,
    readonly root: string,
    readonly scratch: string,
    private readonly threads: number | undefined,
  ) {}

  static async open({ root, warehouseFile, scratch, resources }: WorkerOptions): Promise<Database> {
    const instance = await openDuckDb({
      temp_directory: join(scratch, 'spill'),
      ...(resources && limitsOf(resources)),
    });
    return new Database(
      instance,
      new Warehouse(await instance.connect(), warehouseFile, scratch),
      root,
      scratch,
      resources?.threads,
    );
  }

  /** For the worker's own short queries, which no cancel concerns. */
  private readonly query: Query = (sql) =>
    withConnection(this.instance, new AbortController().signal, (connection) => queryText(connection, sql));

  async resize(resources: Resources): Promise<void> {
    const settings = Object.entries(limitsOf(resources)).map(([name, value]) => `SET ${name} = '${value}'`);
    await this.query(settings.join('; '));
  }

  /** Opened on first use, which a transfer never makes. */
  spool(): Promise<Spool> {
    return (this.openingSpool ??= Spool.open(this.scratch, this.threads));
  }

  /**
   * A DuckDB without threads of its own, in which each query runs on its caller's. A slice is one row group, so only one
   * thread could work on it, and in the main instance the caller would spin beside that one, taking time from the server.
   */
  encoder(): Promise<DuckDBInstance> {
    return (this.openingEncoder ??= openDuckDb({
      threads: '1',
      async_threads: '0',
      temp_directory: join(this.scratch, 'encoder'),
    }));
  }

  session(id: string): Session {
    const session = this.sessions.get(id) ?? new Session(this.instance, this.warehouse, new ProcessState(this.query));
    this.sessions.set(id, session);
    return session;
  }

  async endSession(id: string): Promise<boolean> {
    const session = this.sessions.get(id);
    this.sessions.delete(id);
    return (await session?.close()) ?? false;
  }

  /** After an internal error, DuckDB refuses everything until it is restarted. */
  async isBroken(): Promise<boolean> {
    return this.query('SELECT 1').then(
      () => false,
      (error: unknown) => String(error).includes('has been invalidated'),
    );
  }
}

function limitsOf({ threads, memoryBytes }: Resources): Record<string, string> {
  return { threads: String(threads), memory_limit: `${memoryBytes} bytes` };
}
