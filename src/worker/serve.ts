import { Sources } from '../core/sources/sources';
import { Failure, messageOf } from '../protocol/failure';
import type { HostApi, InputOf, OutputOf, ReportOf, WorkerApi, WorkerOptions, WorkKind } from '../protocol/worker';
import type { Remote } from '../protocol/rpc';
import type { Call } from './call';
import { Database } from './database';
import { queryText, withConnection } from './duckdb';
import { ScanMeter } from './scan-meter';
import { runStatement } from './statement';
import { runInWarehouse } from './warehouse-work';

type Handlers = { [Kind in WorkKind]: (input: InputOf<Kind>, call: Call<ReportOf<Kind>>) => Promise<OutputOf<Kind>> };

// mysql2 is loaded on first use, so that it does not delay a first query.
const handlers: Handlers = {
  statement: runStatement,
  describeSource: ({ location }, { query }) => new Sources(query).parquet(location),
  query: ({ sql }, { query }) => query(sql),
  warehouse: runInWarehouse,
  writeMysql: async (input, call) => (await import('./mysql/write')).writeMysql(input, call),
  readBackMysql: async (input, call) => (await import('./mysql/read-back')).readBackMysql(input, call),
};

/** Opens DuckDB, and returns what the host may call. */
export async function serve(options: WorkerOptions, host: Remote<HostApi>): Promise<Omit<WorkerApi, 'start'>> {
  const database = await Database.open(options);
  const running = new Map<number, AbortController>();
  return {
    async perform(id, kind, input): ReturnType<WorkerApi['perform']> {
      const controller = new AbortController();
      const { signal } = controller;
      const scans = new ScanMeter(options.measuresScans ? options.scratch : undefined);
      const call: Call<unknown> = {
        scans,
        database,
        signal,
        report: (report) => host.report(id, report),
        query: (sql) =>
          withConnection(database.instance, signal, (connection) =>
            scans.measure(connection, () => queryText(connection, sql)),
          ),
      };
      running.set(id, controller);
      try {
        return { output: await handlers[kind](input as never, call), bytesRead: scans.bytesRead };
      } catch (error) {
        if (await database.isBroken()) throw new Failure(messageOf(error), { clusterLost: true });
        throw error;
      } finally {
        running.delete(id);
      }
    },
    resize: (resources) => database.resize(resources),
    memoryBytes: () => process.memoryUsage.rss(),
    cancel: (id) => running.get(id)?.abort(),
    page: async (result, request) => (await database.spool()).page(result, request),
    exportResult: async (result, format) => (await database.spool()).export(result, format),
    release: async (result) => (await database.spool()).release(result),
    endSession: (session) => database.endSession(session),
  };
}
