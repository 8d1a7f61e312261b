import { DuckDBInstance, type DuckDBConnection } from '@duckdb/node-api';
import { cancellable } from '../core/cancel';
import { Failure, messageOf } from '../protocol/failure';
import type { TextRow } from '../protocol/worker';

/** DuckDB forgets an interrupt that comes between two steps of a query, so it is repeated. */
const INTERRUPT_EVERY_MS = 25;

export function openDuckDb(options: Record<string, string>): Promise<DuckDBInstance> {
  return DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    errors_as_json: 'true',
    ...options,
  });
}

/** A connection on which instants show in UTC, whatever the machine's zone. */
export async function connectInUtc(instance: DuckDBInstance): Promise<DuckDBConnection> {
  const connection = await instance.connect();
  await connection.run("SET TimeZone = 'UTC'");
  return connection;
}

export async function withConnection<T>(
  instance: DuckDBInstance,
  signal: AbortSignal,
  work: (connection: DuckDBConnection) => Promise<T>,
): Promise<T> {
  const connection = await connectInUtc(instance);
  try {
    return await interruptible(connection, signal, () => work(connection));
  } finally {
    connection.closeSync();
  }
}

export async function interruptible<T>(
  connection: DuckDBConnection,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const interrupt = (): void => {
    connection.interrupt();
    timer = setTimeout(interrupt, INTERRUPT_EVERY_MS);
  };
  try {
    return await cancellable(signal, interrupt, work);
  } finally {
    clearTimeout(timer);
  }
}

export async function inTransaction<T>(
  connection: DuckDBConnection,
  begin: string,
  work: () => T | Promise<T>,
): Promise<T> {
  await connection.run(begin);
  try {
    const value = await work();
    await connection.run('COMMIT');
    return value;
  } catch (error) {
    await connection.run('ROLLBACK').catch(() => undefined); // A failed COMMIT has rolled back already.
    throw error;
  }
}

export async function queryText(connection: DuckDBConnection, sql: string): Promise<TextRow[]> {
  try {
    const reader = await connection.runAndReadAll(sql);
    return reader.getRows().map((row) => row.map((value) => (value === null ? null : String(value))));
  } catch (error) {
    throw new Failure(explain(error).message);
  }
}

export interface DuckDbError {
  kind?: string;
  message: string;
  /** In UTF-8 bytes. */
  at?: { start: number; length: number };
}

/** Reads an error of an instance that reports them as JSON. */
export function explain(error: unknown): DuckDbError {
  const text = messageOf(error);
  const start = text.indexOf('{"');
  let fields: Record<string, string | undefined>;
  try {
    fields = JSON.parse(text.slice(start)) as typeof fields;
  } catch {
    return { message: text };
  }
  const { exception_type: kind, exception_message: message = text, location, position } = fields;
  const [offset, length = 1] = (location ?? position)?.match(/\d+/g)?.map(Number) ?? [];
  return {
    kind,
    message: message.split('\n\nStack Trace:')[0] ?? '',
    at: offset === undefined ? undefined : { start: offset, length },
  };
}
