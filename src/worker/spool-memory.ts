import { totalmem } from 'node:os';
import type { DuckDBConnection } from '@duckdb/node-api';
import { messageOf } from '../protocol/failure';

export const BASE_MEMORY_MB = 256;
/** DuckDB keeps blocks in memory for each column that it appends to. */
const MEMORY_MB_PER_COLUMN = 2;
const MOST_MEMORY_MB = totalmem() / 2 / 1e6;
const OUT_OF_MEMORY = /(failed to|could not) (allocate|pin)/i;

/** The spool's memory limit. It is small, so that rows go to disk, and grows only for rows too wide to work on within it. */
export class SpoolMemory {
  private limitMb = BASE_MEMORY_MB;

  async makeRoomFor(connection: DuckDBConnection, columnCount: number): Promise<void> {
    await this.set(connection, Math.max(this.limitMb, columnCount * MEMORY_MB_PER_COLUMN));
  }

  /** Repeats `work` with twice the memory until it fits. */
  async growingFor<T>(connection: DuckDBConnection, work: () => T | Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!OUT_OF_MEMORY.test(messageOf(error)) || this.limitMb >= MOST_MEMORY_MB) throw error;
        await this.set(connection, Math.ceil(Math.min(this.limitMb * 2, MOST_MEMORY_MB)));
      }
    }
  }

  reset(connection: DuckDBConnection): Promise<void> {
    return this.set(connection, BASE_MEMORY_MB);
  }

  private async set(connection: DuckDBConnection, limitMb: number): Promise<void> {
    if (limitMb === this.limitMb) return;
    this.limitMb = limitMb;
    await connection.run(`SET memory_limit = '${limitMb}MB'`);
  }
}
