import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, existsSync } from 'node:fs';
import path from 'node:path';
import { spawnLakedeck } from './cli';
import { FaultProxy } from './fault-proxy';
import { tempFolder } from './folders';
import { describeOnServers, type SharedServer, type TestDatabase } from './mysql';
import { TestWorkbench } from './workbench';

export const FILE_ROWS = 100;
export const KEYED = 'CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR(20))';
export const KEYLESS = 'CREATE TABLE t (id BIGINT, v VARCHAR(20))';
/** The ledger's INSERT, which opens a partition's transaction. */
export const CLAIM = /^INSERT INTO _lakedeck_commits/;

/** The rows of the numbered files that `Loading.write` makes, as a table should hold them. */
export function rowsOf(files: number[], label = 'v'): string[][] {
  return files
    .flatMap((file) => Array.from({ length: FILE_ROWS }, (_, row) => file * FILE_ROWS + row))
    .sort((a, b) => a - b)
    .map((id) => [`${id}`, `${label}${id}`]);
}

/** One test's source folder, its database, and a proxy between them. Each file is a partition of the table `t`. */
export class Loading {
  readonly folder = tempFolder('source');
  /** Of every run so far. */
  readonly events = [];
  url: string;

  constructor(
    readonly workbench: TestWorkbench,
    readonly database: TestDatabase,
    readonly proxy: FaultProxy,
  ) {
    this.url = proxy.route(database.url);
  }

  file(file: number): string {
    return path.join(this.folder, `part-${file}.parquet`);
  }

  async write(files: number[], label = 'v'): Promise<void> {
    for (const file of files) {
      const kept = path.join(this.workbench.root, `${label}-${file}.parquet`);
      const ids = `range(${file * FILE_ROWS}, ${(file + 1) * FILE_ROWS})`;
      if (!existsSync(kept)) await this.copy(`SELECT range AS id, '${label}' || range AS v FROM ${ids}`, kept);
      copyFileSync(kept, this.file(file));
    }
  }

  async copy(select: string, file = this.file(0)): Promise<void> {
    mkdirSync(path.dirname(file), { recursive: true });
    await this.workbench.sql(`COPY (${select}) TO '${file}' (FORMAT parquet)`);
  }

  query(sql: string) {
    return this.database.query(sql);
  }

  /** Starts a transfer that doesn't wait between retries, unless it `waits`. */
  start({ again = false, dryRun = false, waits = false, conf = {}, ...spec } = {}) {
    const run = this.workbench.startTransfer(
      {
        from: this.folder,
        to: this.url,
        table: 't',
        conf: { 'spark.sql.files.maxPartitionBytes': 1, ...conf },
        ...spec,
      },
      { again, dryRun },
    );
    run.onEvent((event) => {
      this.events.push(event);
      if (event.type === 'retry' && !waits) run.retryNow();
    });
    return run;
  }

  command(...args: string[]) {
    return spawnLakedeck(['transfer', '--from', this.folder, '--to', this.url, '--table', 't', ...args]);
  }

  /** Gives the summary of a transfer that must complete. */
  async load(options = {}): Promise<string> {
    const { status, message } = await this.start(options).done;
    assert.equal(status, 'completed', message);
    return message;
  }

  /** Gives the message of a transfer that must fail. */
  async fail(options = {}): Promise<string> {
    const { status, message } = await this.start(options).done;
    assert.equal(status, 'failed', message);
    return message;
  }

  /** Leaves a transfer unfinished, with only its first file loaded. */
  async interrupt(options = {}): Promise<string> {
    const run = this.start(options);
    this.proxy.intercept = ({ text }) =>
      CLAIM.test(text) && !text.includes('SELECT run, 0,') ? run.done.then(() => 'before') : undefined;
    run.onEvent(
      ({ type, stage, status }) => type === 'task' && stage === 'load' && status === 'completed' && run.cancel(),
    );
    const { status, message } = await run.done;
    this.proxy.intercept = () => undefined;
    assert.equal(status, 'cancelled', message);
    return message;
  }

  /** Carries on as a new user with these rights. `@db` stands for the database. */
  async becomeUser(...grants: string[]): Promise<void> {
    const user = `${this.database.name}_${this.events.length}`;
    const granted = grants.map((grant) => `GRANT ${grant.replace('@db', this.database.name)} TO ${user}`);
    await this.query([`CREATE USER ${user} IDENTIFIED BY 'secret'`, ...granted].join(';'));
    this.url = this.url.replace(/\/\/.*@/, `//${user}:secret@`);
  }

  eventsOf(type: string) {
    return this.events.filter((event) => event.type === type);
  }

  /** Settles at the run's first event of this type. */
  next(run, type: string) {
    return new Promise((resolve, reject) => {
      run.onEvent((event) => event.type === type && resolve(event));
      run.done.then(({ message }) => reject(new Error(`No ${type} event before: ${message}`)));
    });
  }

  killWorker(): void {
    const [cluster] = this.workbench.engine().clusters;
    if (cluster?.status === 'running') process.kill(cluster.pid, 'SIGKILL');
  }

  async assertHolds(rows: (string | null)[][]): Promise<void> {
    assert.deepEqual(await this.query('SELECT id, v FROM t ORDER BY id, v'), rows);
  }

  async tables(): Promise<string[]> {
    return (await this.query('SHOW TABLES')).flat().sort();
  }

  async assertNoStaging(): Promise<void> {
    assert.doesNotMatch((await this.tables()).join(), /_lakedeck_(new|old)/);
  }
}

export type LoadingTest = (title: string, test: (loading: Loading) => Promise<unknown>) => Mocha.Test;

/** An `it` for the enclosing suite, whose tests each get a `Loading` with the files 0, 1 and 2. */
export function loadingTests(server: Pick<SharedServer, 'started' | 'freshDatabase'>): LoadingTest {
  const workbench = new TestWorkbench();
  after(() => workbench.dispose());
  return (title, test) =>
    it(title, async () => {
      const proxy = await FaultProxy.start((await server.started()).port);
      try {
        const loading = new Loading(workbench, await server.freshDatabase(), proxy);
        await loading.write([0, 1, 2]);
        await test(loading);
      } finally {
        proxy.stop();
      }
    });
}

export function describeLoading(title: string, suite: (it: LoadingTest, server: SharedServer) => void): void {
  describeOnServers(title, (server) => suite(loadingTests(server), server));
}
