import { escape } from 'mysql2';
import { startMysql, type Flavor, type MysqlServer, type TextRow } from '../../scripts/servers/mysql';
import { once } from '../../scripts/support/once';
import { beforeOrSkip } from './availability';

export interface TestDatabase {
  name: string;
  /** Holds the password. */
  url: string;
  /** Runs one or more statements in UTC, and returns the last one's rows as the server's own text. */
  query(sql: string): Promise<TextRow[]>;
}

type Globals = Record<string, string | number>;

const flavorNames: Record<Flavor, string> = { mysql: 'MySQL', mariadb: 'MariaDB' };

/** A server that the whole run shares. A test that kills or reconfigures its server calls `startMysql` instead. */
export class SharedServer {
  /** Starts the server on first use. It ends with the run. */
  readonly started: () => Promise<MysqlServer>;
  private databaseCount = 0;

  constructor(readonly flavor: Flavor) {
    this.started = once(() => startMysql(flavor));
  }

  async freshDatabase(): Promise<TestDatabase> {
    const server = await this.started();
    const name = `test_${++this.databaseCount}`;
    await server.query(`CREATE DATABASE ${name}`);
    return { name, url: server.url(name), query: (sql) => server.query(sql, name) };
  }

  /** Runs `action` with some global variables changed, and puts them back afterwards. */
  async withGlobals<T>(globals: Globals, action: () => Promise<T>): Promise<T> {
    const server = await this.started();
    const set = (name: string, value: unknown) => server.query(`SET GLOBAL ${name} = ${escape(value)}`);
    const originals = new Map<string, unknown>();
    try {
      for (const [name, value] of Object.entries(globals)) {
        const [[text] = []] = await server.query(`SELECT @@GLOBAL.${name}`);
        // Numeric variables refuse a quoted value.
        originals.set(name, text && /^\d+(\.\d+)?$/.test(text) ? { toSqlString: () => text } : text);
        await set(name, value);
      }
      return await action();
    } finally {
      for (const [name, value] of originals) await set(name, value);
    }
  }
}

export const sharedServers: Record<Flavor, SharedServer> = {
  mysql: new SharedServer('mysql'),
  mariadb: new SharedServer('mariadb'),
};

export function describeOnServer(flavor: Flavor, title: string, suite: (server: SharedServer) => void): void {
  describe(`${title} (${flavorNames[flavor]})`, function () {
    beforeOrSkip(sharedServers[flavor].started);
    suite.call(this, sharedServers[flavor]);
  });
}

/** Defines a suite twice: on MySQL and on MariaDB. */
export function describeOnServers(title: string, suite: (server: SharedServer) => void): void {
  describeOnServer('mysql', title, suite);
  describeOnServer('mariadb', title, suite);
}
