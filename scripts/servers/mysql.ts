import { createConnection, type ConnectionOptions } from 'mysql2/promise';
import { randomBytes } from 'node:crypto';
import { cp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { removeFolder, tempFolder } from '../support/cleanup';
import { prepareInstallation, type Flavor } from './mysql-flavors';
import { freePort, loopback, ServerProcess } from './server-process';

export type { Flavor };

/** Each value is the server's own text for it. */
export type TextRow = (string | null)[];

export interface MysqlServer {
  flavor: Flavor;
  host: string;
  port: number;
  user: string;
  password: string;
  /** A URL that holds the password. */
  url(database: string): string;
  /** Options for a mysql2 connection of your own. */
  connectionOptions(database?: string): ConnectionOptions;
  /** Runs one or more statements on a new connection, in UTC, and returns the last one's rows. */
  query(sql: string, database?: string): Promise<TextRow[]>;
  /** Ends the server as a crash would, keeping its data for `restart`. */
  kill(): Promise<void>;
  /** Shuts the server down if it is running, and starts it with the same port and data. */
  restart(): Promise<void>;
  /** Ends the server and deletes its data. */
  stop(): Promise<void>;
}

/** Starts a throwaway server on loopback. `args` are server options, and override the ones set here. */
export async function startMysql(flavor: Flavor, options: { args?: string[] } = {}): Promise<MysqlServer> {
  const installation = await prepareInstallation(flavor);
  const folder = tempFolder(flavor);
  const inFolder = (name: string) => path.join(folder, name);
  const login = { host: loopback, port: await freePort(), user: 'lakedeck', password: randomBytes(12).toString('hex') };

  await cp(installation.template, inFolder('data'), { recursive: true });
  await writeFile(inFolder('init.sql'), accountSql(login));
  const args = [
    ...installation.args,
    `--datadir=${inFolder('data')}`,
    `--tmpdir=${folder}`,
    `--socket=${inFolder('socket')}`,
    `--pid-file=${inFolder('pid')}`,
    `--init-file=${inFolder('init.sql')}`,
    `--bind-address=${loopback}`,
    `--port=${login.port}`,
    '--skip-name-resolve',
    '--local-infile=1',
    ...(options.args ?? []),
  ];

  const connectionOptions = (database?: string) => ({ ...login, database, allowPublicKeyRetrieval: true });
  const query = (sql: string, database?: string) => queryAsText(connectionOptions(database), sql);
  const launch = async () => {
    const launched = new ServerProcess(installation.program, args, inFolder('server.log'));
    await launched.waitUntilReady(() => query('SELECT 1').catch(unlessRefusedByPolicy));
    return launched;
  };

  let server = await launch();
  return {
    flavor,
    ...login,
    url: (database) => `mysql://${login.user}:${login.password}@${login.host}:${login.port}/${database}`,
    connectionOptions,
    query,
    kill: () => server.end('SIGKILL'),
    async restart() {
      await server.end('SIGTERM');
      server = await launch();
    },
    async stop() {
      await server.end('SIGKILL');
      removeFolder(folder);
    },
  };
}

function accountSql({ user, password }: { user: string; password: string }): string {
  return [
    `CREATE USER IF NOT EXISTS '${user}'@'%' IDENTIFIED BY '${password}';`,
    `GRANT ALL ON *.* TO '${user}'@'%' WITH GRANT OPTION;`,
    '',
  ].join('\n');
}

/** A server started with --require-secure-transport is up once it turns a plain connection away. */
function unlessRefusedByPolicy(error: { errno?: number }): void {
  const secureTransportRequired = 3159;
  if (error.errno !== secureTransportRequired) throw error;
}

async function queryAsText(options: ConnectionOptions, sql: string): Promise<TextRow[]> {
  const connection = await createConnection({ ...options, charset: 'utf8mb4', multipleStatements: true });
  try {
    // With two statements or more, mysql2 always gives one result for each.
    const [results] = await connection.query({
      sql: `SET time_zone = '+00:00'; ${sql}`,
      rowsAsArray: true,
      typeCast: (field) => field.string('utf8'),
    });
    const last = (results as unknown[]).at(-1);
    return Array.isArray(last) ? (last as TextRow[]) : [];
  } finally {
    await connection.end();
  }
}
