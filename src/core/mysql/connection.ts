import { readFile } from 'node:fs/promises';
import { connect as connectSocket, type Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { createConnection, type Connection, type QueryOptions, type ResultSetHeader, type SslOptions } from 'mysql2';
import { detailsOf, Failure, messageOf } from '../../protocol/failure';
import type { MysqlAddress } from '../../protocol/mysql';
import type { TextRow } from '../../protocol/worker';
import { cancellable } from '../cancel';
import { isLoopback } from './address';
import { errnoOf, explainMysqlError, Unreached } from './errors';

const CONNECT_TIMEOUT_MS = 15_000;
const KEEP_ALIVE_MS = 30_000;

/**
 * Whatever the server's defaults: instants are UTC, a bad value is an error, 0 stays 0 in an AUTO_INCREMENT column,
 * the empty string is not NULL, and quotes and backslashes mean what `mysqlText` takes them to.
 * No limit meant for people cuts a statement short. A wait for a table's lock soon becomes a retry, which the user sees,
 * and which frees the readers that queue behind it.
 */
const SESSION = `SET NAMES utf8mb4, time_zone = '+00:00', autocommit = 1,
  sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',
  lock_wait_timeout = 10, sql_safe_updates = 0, sql_select_limit = 18446744073709551615, sql_big_selects = 1
  /*!50708 , max_execution_time = 0 */ /*M!100101 , max_statement_time = 0 */`;

/** One connection, whose values are the server's own text and whose errors are worded for the user. A cancel cuts it. */
export class MysqlConnection {
  private constructor(
    readonly address: MysqlAddress,
    private readonly socket: Socket,
    private readonly client: Connection,
    private readonly signal: AbortSignal,
  ) {}

  static async open(address: MysqlAddress, signal = new AbortController().signal): Promise<MysqlConnection> {
    const { host, port, user, password, database } = address;
    const ssl = await tlsOptions(address);
    const socket = connectSocket({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS });
    // mysql2 gives TLS no name for an IP address, and Node would then check the certificate against "localhost".
    Object.assign(socket, { _host: host });
    const client = createConnection({
      ...{ host, port, user, password, database, ssl, stream: socket },
      charset: 'utf8mb4_general_ci',
      connectTimeout: CONNECT_TIMEOUT_MS,
      allowPublicKeyRetrieval: isLoopback(host),
      rowsAsArray: true,
      typeCast: (field) => field.string('utf8'),
    });
    client.on('error', () => undefined); // An idle connection's error comes again with its next statement.
    const connection = new MysqlConnection(address, socket, client, signal);
    try {
      await connection.execute(SESSION);
      return connection;
    } catch (error) {
      connection.destroy();
      const hasAnswered = 'connectionId' in client || errnoOf(error) !== undefined;
      throw hasAnswered ? error : new Unreached(messageOf(error), detailsOf(error));
    }
  }

  async rows(sql: string): Promise<TextRow[]> {
    return (await this.send({ sql })) as TextRow[];
  }

  async value(sql: string): Promise<string | null> {
    return (await this.rows(sql))[0]?.[0] ?? null;
  }

  /** `infile` is sent for LOAD DATA LOCAL, whichever file the server asks for. */
  async execute(sql: string, infile?: () => Readable): Promise<ResultSetHeader> {
    return (await this.send({ sql, infileStreamFactory: infile })) as ResultSetHeader;
  }

  /** Hands over a large result's rows one by one. `onRow` may return a promise, to hold back the rest. */
  async each(sql: string, onRow: (row: TextRow) => Promise<void> | undefined): Promise<void> {
    await this.guarded((resolve, reject) => {
      const onResult = (row: unknown): void => {
        const busy = onRow(row as TextRow);
        if (!busy) return;
        this.client.pause();
        busy.then(() => {
          this.client.resume();
        }, reject);
      };
      this.client.query(sql).on('result', onResult).on('error', reject).on('end', resolve);
    });
  }

  async inTransaction(work: () => Promise<unknown>): Promise<void> {
    await this.execute('START TRANSACTION');
    try {
      await work();
    } catch (error) {
      await this.execute('ROLLBACK').catch(() => this.destroy());
      throw error;
    }
    await this.execute('COMMIT');
  }

  /** Says goodbye, so that the server logs no aborted connection. An open transaction is rolled back. */
  close(): void {
    if (this.socket.destroyed) return;
    this.client.end(() => undefined);
    this.socket.unref();
  }

  destroy(): void {
    this.socket.destroy();
  }

  private send(options: QueryOptions): Promise<unknown> {
    return this.guarded((resolve, reject) => {
      this.client.query(options, (error, result) => {
        (error ? reject : resolve)(error ?? result);
      });
    });
  }

  private async guarded(
    start: (resolve: (value?: unknown) => void, reject: (error: unknown) => void) => void,
  ): Promise<unknown> {
    let fail: (error: unknown) => void = () => undefined;
    const cut = (): void => {
      this.destroy();
      fail(undefined);
    };
    try {
      return await cancellable(this.signal, cut, () => {
        return new Promise((resolve, reject) => {
          // A lost connection is reported to the client, not to a query that has no callback.
          this.client.once('error', (fail = reject));
          start(resolve, reject);
        });
      });
    } catch (error) {
      throw explainMysqlError(error, this.address);
    } finally {
      this.client.off('error', fail);
    }
  }
}

async function tlsOptions({ tls }: MysqlAddress): Promise<SslOptions | undefined> {
  if (tls.mode === 'off') return undefined;
  const { caFile } = tls;
  const ca =
    caFile &&
    (await readFile(caFile).catch((error: unknown) => {
      throw new Failure(`Can't read the CA file ${caFile}: ${messageOf(error)}`);
    }));
  return { ca, rejectUnauthorized: true, verifyIdentity: true };
}
