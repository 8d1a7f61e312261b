import { ResultReturnType, StatementType, type DuckDBConnection } from '@duckdb/node-api';
import type { Query } from '../core/sources/query';
import { Sources } from '../core/sources/sources';
import { resolvePaths, type ResolvedSql } from '../core/sql/resolve-paths';
import { Failure } from '../protocol/failure';
import type { OutputOf, StatementReport, StatementRequest } from '../protocol/worker';
import type { Call } from './call';
import { explain, queryText, withConnection } from './duckdb';
import { findReceipt, readOnly, writeOnce } from './once';
import { traitsOf } from '../core/sql/statement-traits';
import type { Access } from './warehouse';
import { runInWarehouse } from './warehouse-work';

/** Runs one of the user's statements, and spools its rows. */
export async function runStatement(
  request: StatementRequest,
  call: Call<StatementReport>,
): Promise<OutputOf<'statement'>> {
  const { database, signal } = call;
  const report = (update: StatementReport): void => void call.report(update);
  if (request.sql.includes('\0')) throw new Failure('The statement holds a NUL character. Write it as chr(0).');
  // Finding a file's types is Lakedeck's own affair, and not part of what the statement scans.
  const unmetered: Query = (sql) =>
    withConnection(database.instance, signal, (connection) => queryText(connection, sql));
  const resolved = await resolvePaths(request.sql, [request.folder, database.root], new Sources(unmetered));
  const spool = await database.spool();

  const { once } = request;
  const traits = traitsOf(request.sql);
  const session = database.session(request.session);
  const onWait = (reason: string | undefined): void => {
    report({ type: 'waiting', for: reason });
  };
  if (once?.isRepeat && traits.changesData) {
    const receipt = await findReceipt(
      (sql) => runInWarehouse({ access: 'read', statements: [sql] }, { ...call, report: () => Promise.resolve() }),
      once.id,
    );
    if (receipt && /\breturning\b/i.test(request.sql)) {
      throw new Failure(
        'The statement took effect, but the rows that it returned went with its cluster. Don’t run it again.',
      );
    }
    if (receipt) return { ...receipt, sessionState: false };
  }

  const stream = async (connection: DuckDBConnection, timeZone: string): Promise<{ rowsChanged?: number }> => {
    const result = await connection.stream(resolved.sql);
    try {
      if (result.returnType === ResultReturnType.QUERY_RESULT)
        await spool.fill(request.result, result, timeZone, signal, report);
      const isCounted =
        result.returnType === ResultReturnType.CHANGED_ROWS &&
        (result.statementType !== StatementType.CREATE || result.rowsChanged > 0);
      return isCounted ? { rowsChanged: result.rowsChanged } : {};
    } finally {
      result.closeSync();
    }
  };
  const execute = async (
    connection: DuckDBConnection,
    access: Access | undefined,
  ): Promise<{ rowsChanged?: number }> => {
    const timeZone = (await queryText(connection, "SELECT current_setting('TimeZone')").catch(() => ['UTC'])).join();
    const run = (): ReturnType<typeof stream> => stream(connection, timeZone);
    if (once && access && traits.changesData && !traits.keepsState)
      return access === 'write' ? writeOnce(connection, once.id, run) : readOnly(connection, run);
    return traits.scans && !session.ownsProfiler ? call.scans.measure(connection, run) : run();
  };
  const outcome = await session.run({ traits, signal, onWait, execute }).catch((error: unknown) => {
    throw error instanceof Failure ? error : located(error, resolved);
  });
  return { ...outcome, sessionState: session.state };
}

function located(error: unknown, resolved: ResolvedSql): Failure {
  const { kind, message, at } = explain(error);
  const bytes = Buffer.from(resolved.sql);
  const offsetOf = (byte: number): number => bytes.toString('utf8', 0, byte).length;
  // An error at the end of the input marks the last character.
  const start = at && Math.min(offsetOf(at.start), resolved.sql.trimEnd().length - 1);
  const span =
    at && start !== undefined
      ? resolved.originalSpan(start, Math.max(offsetOf(at.start + at.length), start + 1))
      : undefined;
  return new Failure(kind ? `${kind} Error: ${message}` : message, { span });
}
