import type { Query } from '../core/sources/query';
import type { Database } from './database';
import type { ScanMeter } from './scan-meter';

/** What a piece of work gets from the worker. */
export interface Call<Report = never> {
  database: Database;
  signal: AbortSignal;
  /** Settles once the host has heard it. */
  report(report: Report): Promise<void>;
  /** Runs SQL on a connection of its own, which a cancel interrupts. */
  query: Query;
  scans: ScanMeter;
}
