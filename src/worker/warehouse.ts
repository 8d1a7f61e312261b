import { existsSync } from 'node:fs';
import { mkdtemp, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { pause } from '../core/cancel';
import { Turns } from '../core/turns';
import { quoteText } from '../core/sql/quote';
import { Failure, messageOf } from '../protocol/failure';
import { queryText } from './duckdb';
import { PlaceInLine } from './waiting-line';

const WAIT_LIMIT_MS = 10 * 60_000;
const TELL_AFTER_MS = 300;
const POLL_MS = 10;
const LOCKED = /could not set lock|conflicting lock|used by another process|already open in|being detached/i;

export type Access = 'read' | 'write';

export interface Lease {
  access: Access;
  release(): Promise<void>;
}

/**
 * The workspace's tables, in one DuckDB file. One process may write such a file or many may read it,
 * so it is attached only while a statement or a transaction holds a lease.
 */
export class Warehouse {
  private attached: Access | undefined;
  private leases = 0;
  private readonly turns = new Turns();

  constructor(
    private readonly connection: DuckDBConnection,
    private readonly file: string,
    private readonly scratch: string,
  ) {}

  /** A macro with a built-in function's name changes what a query means, so then every query needs the warehouse. */
  get redefinesFunctions(): boolean {
    return existsSync(this.redefinitionMarker);
  }

  private get redefinitionMarker(): string {
    return join(dirname(this.file), 'redefines-functions');
  }

  async noteFunctions(connection: DuckDBConnection): Promise<void> {
    const namesIn = (database: string): string =>
      `SELECT lower(function_name) FROM duckdb_functions() WHERE database_name = '${database}'`;
    const redefined = await queryText(connection, `${namesIn('warehouse')} INTERSECT ${namesIn('system')}`);
    if (redefined.length > 0) await writeFile(this.redefinitionMarker, '');
  }

  async lease(access: Access, signal: AbortSignal, onWait: (reason: string | undefined) => void): Promise<Lease> {
    const startedAt = Date.now();
    const place = new PlaceInLine(join(dirname(this.file), 'waiting'));
    let isTold = false;
    try {
      for (;;) {
        if (!place.isBehindAnother) {
          if (await this.turns.take(() => this.tryAttach(access))) break;
          place.claim();
        }
        const waited = Date.now() - startedAt;
        if (waited > WAIT_LIMIT_MS) {
          throw new Failure(
            'The warehouse has been in use for 10 minutes by another statement or an open transaction. End that, and run this again.',
          );
        }
        if (!isTold && waited > TELL_AFTER_MS)
          onWait('the warehouse, which another statement or an open transaction is using');
        isTold = waited > TELL_AFTER_MS;
        await pause(POLL_MS, signal);
      }
    } finally {
      place.leave();
    }
    if (isTold) onWait(undefined);
    return { access, release: () => this.turns.take(() => this.detachIfIdle()) };
  }

  private async tryAttach(access: Access): Promise<boolean> {
    if (this.attached === 'read' && access === 'write') return false;
    try {
      if (!this.attached) {
        if (!existsSync(this.file)) await this.create();
        await this.run(`ATTACH ${quoteText(this.file)} AS warehouse${access === 'read' ? ' (READ_ONLY)' : ''}`);
        this.attached = access;
      }
    } catch (error) {
      if (LOCKED.test(messageOf(error))) return false;
      throw new Failure(`Can't open the warehouse ${this.file}: ${messageOf(error)}`);
    }
    this.leases++;
    return true;
  }

  private async detachIfIdle(): Promise<void> {
    if (--this.leases > 0) return;
    this.attached = undefined;
    await this.run('DETACH DATABASE IF EXISTS warehouse');
  }

  /** Renaming a folder is atomic and never overwrites, so no process sees a half-made file, and the first one wins. */
  private async create(): Promise<void> {
    const draft = await mkdtemp(join(this.scratch, 'warehouse-'));
    await this.run(`ATTACH ${quoteText(join(draft, basename(this.file)))} AS warehouse; DETACH warehouse`);
    await rename(draft, dirname(this.file)).catch((error: unknown) => {
      if (!existsSync(this.file)) throw error;
    });
  }

  private async run(sql: string): Promise<void> {
    await queryText(this.connection, sql);
  }
}
