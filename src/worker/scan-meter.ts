import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { quoteText } from '../core/sql/quote';

/** Adds up the bytes that one call's queries read from files, by DuckDB's own count, so that pruning shows. */
export class ScanMeter {
  bytesRead = 0;

  /** With no folder for the profiler's files, it measures nothing. */
  constructor(private readonly scratch: string | undefined) {}

  /** `work` runs one statement on the connection, to its end. */
  async measure<T>(connection: DuckDBConnection, work: () => Promise<T>): Promise<T> {
    if (this.scratch === undefined) return work();
    const file = join(this.scratch, `${randomUUID()}.json`);
    const settings = [
      "tracked_metrics = ['io.total_bytes_read']",
      "profiling_coverage = 'ALL'",
      "enable_profiling = 'json'",
      `profiling_output = ${quoteText(file)}`,
    ];
    // A transaction that has failed refuses these too, and the statement itself says so.
    const apply = (statements: string[]): Promise<unknown> =>
      connection.run(statements.join('; ')).catch(() => undefined);
    await apply(settings.map((setting) => `SET ${setting}`));
    try {
      const value = await work();
      const profile = await readFile(file, 'utf8').catch(() => '');
      this.bytesRead += Number(/"total_bytes_read": (\d+)/.exec(profile)?.[1] ?? 0);
      return value;
    } finally {
      await apply([
        'RESET enable_profiling',
        'RESET profiling_output',
        'RESET profiling_coverage',
        'RESET tracked_metrics',
      ]);
      await rm(file, { force: true });
    }
  }
}
