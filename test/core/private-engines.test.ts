import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { UsageHistory } from '../../src/core/usage/history';
import { configSchema } from '../../src/core/workspace/config';
import { eventually } from '../support/eventually';
import { TestWorkbench } from '../support/workbench';

const ENDLESS = 'SELECT max(hash(i)) FROM range(1000000000000) t(i)';

describe('Private engines, on real processes', () => {
  let workbench, events;
  beforeEach(() => {
    workbench = new TestWorkbench();
    events = [];
    workbench.manager.events.on((event) => events.push(event));
  });
  afterEach(() => workbench.dispose());
  const define = (etl) => workbench.configure({ engines: { etl: { size: 1, ...etl } } });
  const onEtl = (sql, options = {}) => workbench.sql(sql, { engine: 'etl', ...options });
  const engine = () => workbench.engine('etl');
  const running = (count) =>
    eventually(() => assert.equal(engine().clusters.filter(({ status }) => status === 'running').length, count));
  const hasEnded = (pid) => assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' });

  it('sets a cluster’s size as real limits, and changes it in place', async () => {
    const limits = "SELECT current_setting('threads'), current_setting('memory_limit')";
    await define({});
    assert.deepEqual(await onEtl(limits), [['1', '4.0 GiB']]);
    const { pid } = engine().clusters[0];
    await define({ size: 3 });
    assert.equal((await onEtl(limits))[0][0], '3');
    assert.deepEqual([engine().clusters[0].pid, (await engine().clusters[0].memoryBytes()) > 2 ** 20], [pid, true]);
  });

  it('spills work that is larger than its memory to disk', async () => {
    await define({});
    const sql =
      "SET memory_limit = '80MB'; CREATE TEMP TABLE big AS SELECT md5(i::TEXT) FROM range(3000000) t(i); SELECT count(*) > 0 FROM duckdb_temporary_files()";
    assert.deepEqual(await onEtl(sql), [['true']]);
  });

  it('scales from 2 to 5 and back under a burst, and keeps the tables that any cluster made', async () => {
    await define({ clusters: 2, elasticClusters: 3, maxConcurrency: 1, queueTimeLimitSeconds: 0.05 });
    const blockers = Array.from(
      { length: 4 },
      () => workbench.script('SELECT sleep_ms(600000)', { engine: 'etl' }).run,
    );
    await onEtl('CREATE TABLE made AS SELECT 7; CREATE VIEW seen AS FROM made; CREATE MACRO twice(x) AS 2 * x');
    const pids = engine().clusters.map(({ pid }) => pid);
    for (const run of blockers) run.cancel();
    await eventually(() => assert.equal(engine().clusters.length, 2));
    assert.deepEqual(
      events.filter(({ type }) => type === 'scale').map(({ clusters }) => clusters),
      [3, 4, 5, 4, 3, 2],
    );
    for (const pid of pids.filter((pid) => !engine().clusters.some((cluster) => cluster.pid === pid))) hasEnded(pid);
    for (const sql of [onEtl, workbench.sql.bind(workbench)])
      assert.deepEqual(await sql('SELECT twice(#1) FROM seen'), [['14']]);
  });

  it('finishes 1,000 queued tasks, once each, while clusters are killed', async function () {
    this.timeout(300_000);
    await define({ clusters: 3 });
    await onEtl('CREATE TABLE tally (n INT)');
    let [finished, kills] = [0, 0];
    workbench.onEvent(({ type }) => {
      const victim = engine().clusters.find(({ status, activeTasks }) => status === 'running' && activeTasks > 0);
      if (type === 'run-end' && ++finished % 90 === 0 && victim) kills += Number(process.kill(victim.pid, 'SIGKILL'));
    });
    const numbers = Array.from({ length: 1000 }, (_, n) => n);
    const answers = await Promise.all(
      numbers.map(async (n) => {
        let answer;
        const collect = async (result) => void (answer = Number(result.firstRows[0][0]));
        const { run } = workbench.script(n % 4 === 0 ? `INSERT INTO tally VALUES (${n})` : `SELECT ${n}`, {
          engine: 'etl',
          collect,
        });
        const { status, message } = await run.done;
        return status === 'completed' ? (answer ?? n) : message;
      }),
    );
    assert.deepEqual(answers, numbers);
    assert.deepEqual(await workbench.sql('SELECT count(*), count(DISTINCT n) FROM tally'), [['250', '250']]);
    assert.ok(kills >= 10);
  });

  it('does not repeat a write whose cluster died after its commit', async () => {
    await define({});
    await onEtl('CREATE TABLE t (n INT)');
    // It holds the warehouse open for writing, which must not let the other statement through unrecorded.
    await onEtl('BEGIN', { session: 'other' });
    let isKilled = false;
    const collect = async (result) => {
      if (!isKilled) isKilled = process.kill(engine().clusters[0].pid, 'SIGKILL');
      await result.page({ offset: 0, limit: 1, clip: true });
    };
    const { run } = workbench.script('INSERT INTO t VALUES (1) RETURNING n', { engine: 'etl', collect });
    assert.match((await run.done).message, /took effect, but the rows that it returned went/);
    assert.deepEqual(
      [run.state.stages.get('statements').tasks[0].attempts.length, await onEtl('FROM t')],
      [2, [['1']]],
    );
  });

  it('runs every kind of statement beside an open writer', async () => {
    await define({});
    await onEtl('CREATE TABLE t AS SELECT 1 AS n; BEGIN', { session: 'other' });
    const script = `COPY t TO 'a.parquet'; COPY t FROM 'a.parquet'; CREATE TABLE p AS PIVOT t ON n; ALTER TABLE p RENAME TO q; DROP TABLE q;
      WITH x AS (FROM t) SELECT * FROM x; CREATE TEMP TABLE u AS FROM t; SELECT count(*) FROM u`;
    assert.deepEqual(await onEtl(script), [['2']]);
  });

  it('keeps a session with state on its cluster, and says so once when that is lost', async () => {
    await define({ clusters: 2 });
    const inEditor = (sql) => onEtl(sql, { session: 'editor' });
    await inEditor('CREATE TEMP TABLE mine AS SELECT 7');
    await running(2);
    const busy = workbench.script('SELECT sleep_ms(600000)', { engine: 'etl' }).run;
    for (let again = 0; again < 3; again++) assert.deepEqual(await inEditor('FROM mine'), [['7']]);
    busy.cancel();
    await inEditor('CREATE TABLE t (n INT); BEGIN; INSERT INTO t VALUES (1)');
    const pids = engine().clusters.map(({ pid }) => pid);
    await engine().suspend();
    pids.forEach(hasEnded);
    await assert.rejects(
      inEditor('INSERT INTO t VALUES (2)'),
      /any open transaction of this script ended with cluster etl-\d/,
    );
    assert.deepEqual(await inEditor('FROM t'), []);
    await eventually(() => assert.equal(readdirSync(path.join(workbench.state.path, 'scratch')).length, 2));
  });

  it('gets through more transactions and conflicting writes than it has slots', async () => {
    await define({ clusters: 2, maxConcurrency: 2 });
    await onEtl('CREATE TABLE t (n INT); CREATE TABLE counter AS SELECT 0 AS n');
    const all = (count, sql) => Promise.all(Array.from({ length: count }, () => onEtl(sql)));
    await all(100, 'BEGIN; INSERT INTO t VALUES (1); COMMIT');
    await all(20, 'CREATE TABLE IF NOT EXISTS z (n INT); UPDATE counter SET n = n + 1');
    assert.deepEqual(await onEtl('SELECT n, (SELECT count(*) FROM t) FROM counter'), [['20', '100']]);
  });

  it('does not write a folder a second time after its cluster has died', async () => {
    await define({});
    const sql = "COPY (FROM range(1000000000)) TO 'o' (FORMAT csv, FILE_SIZE_BYTES '1MB', FILENAME_PATTERN '{uuid}')";
    const { run } = workbench.script(sql, { engine: 'etl' });
    await eventually(() => assert.ok(readdirSync(path.join(workbench.root, 'o')).length > 0));
    process.kill(engine().clusters[0].pid, 'SIGKILL');
    assert.match((await run.done).message, /died .* may be incomplete/);
  });

  it('takes a script’s settings and attached databases back when it ends', async () => {
    await define({});
    const script =
      "ATTACH 'x.duckdb' AS x; SET threads = 7; SET default_order = 'desc'; FROM range(2) ORDER BY 1 LIMIT 1";
    for (let again = 0; again < 2; again++) assert.deepEqual(await onEtl(script), [['1']]);
    assert.deepEqual(await onEtl("SELECT range, current_setting('threads') FROM range(2) ORDER BY 1 LIMIT 1"), [
      ['0', '1'],
    ]);
  });

  it('is not woken by the rest of a script that a suspend has come into', async () => {
    await define({});
    const onStatement = (index, { status }) => (index === 0 && status === 'completed' ? engine().suspend() : undefined);
    const { message } = await workbench.script('SELECT 1; SELECT 2', { engine: 'etl', onStatement }).run.done;
    assert.deepEqual([message, engine().status], ['The engine etl was suspended.', 'suspended']);
  });

  it('lets queries on files and writes to tables pass each other', async () => {
    await define({});
    const { run, states } = workbench.script(ENDLESS, { engine: 'etl' });
    await eventually(() => assert.equal(states[0]?.status, 'running'));
    await workbench.sql('BEGIN; CREATE TABLE t AS SELECT 1', { session: 'writer' });
    assert.deepEqual(await onEtl("COPY (SELECT 2) TO 'a.csv'; FROM 'a.csv' SELECT count(*) > 0"), [['true']]);
    await workbench.sql('COMMIT', { session: 'writer' });
    run.cancel();
    assert.deepEqual(await onEtl('FROM t'), [['1']]);
  });

  it('finds the warehouse’s tables and macros from every kind of query', async () => {
    await define({});
    await workbench.sql(
      "CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 1 AS a; CREATE TABLE u AS FROM s.t; CREATE TYPE mood AS ENUM ('ok'); CREATE SEQUENCE q",
    );
    const answers = {
      'FROM s.t': '1',
      "SELECT 'ok'::mood": 'ok',
      "SELECT nextval('q')": '1',
      'SHOW TABLES': 'u',
      'FROM (SHOW TABLES)': 'u',
      'DESCRIBE u': 'a',
      "FROM query('FROM u')": '1',
      "SELECT count(*) FROM information_schema.tables WHERE table_name = 'u'": '1',
      'USE s; FROM t': '1',
      'USE s; RESET search_path; CREATE TABLE kept AS SELECT 2; CREATE MACRO host(x) AS 3; SELECT 1': '1',
      'FROM kept': '2',
      "SELECT host('a')": '3',
      'CREATE MACRO reverse(x) AS 42; SELECT 1': '1',
      "SELECT reverse('ab')": '42',
    };
    for (const [sql, answer] of Object.entries(answers)) assert.equal((await onEtl(sql))[0][0], answer, sql);
  });

  it('lets an engine that leaves the configuration finish its run', async () => {
    await define({});
    const { run, states } = workbench.script('SELECT sleep_ms(1000); SELECT 5', { engine: 'etl' });
    await running(1);
    const { pid } = engine().clusters[0];
    await workbench.configure({});
    assert.deepEqual([(await run.done).status, states[1].result.firstRows], ['completed', [['5']]]);
    await eventually(() => hasEnded(pid));
  });

  it('meters the public engine by the bytes that it reads, so that pruning shows', async () => {
    await workbench.sql(
      "COPY (SELECT i % 4 AS k, hash(i) AS a, md5(i::TEXT) AS b FROM range(400000) t(i)) TO 'd' (FORMAT parquet, PARTITION_BY k)",
    );
    const scanned = async (sql) => {
      await workbench.sql(sql);
      workbench.manager.flushUsage();
      return events.findLast(({ type }) => type === 'usage').bytesScanned.at(-1);
    };
    const all = await scanned("SELECT sum(a), sum(hash(b)) FROM 'd'");
    const column = await scanned("SELECT sum(a) FROM 'd'");
    const partition = await scanned("SELECT sum(a) FROM 'd' WHERE k = 1");
    const stored = async (where) =>
      Number(await workbench.sql(`SELECT sum(total_compressed_size) FROM parquet_metadata('d/*/*') WHERE ${where}`));
    const expected = [
      await stored('true'),
      await stored("path_in_schema = 'a'"),
      await stored("path_in_schema = 'a' AND file_name LIKE '%k=1%'"),
    ];
    [all, column, partition].forEach((bytes, place) =>
      assert.ok(Math.abs(bytes / expected[place] - 1) < 0.1, `${bytes} for ${expected[place]}`),
    );
    assert.match((await workbench.sql('EXPLAIN ANALYZE SELECT 1'))[0][1], /Total Time/);
    const history = await new UsageHistory(workbench.state, configSchema.parse({})).refresh();
    assert.deepEqual([history.report().engines[0].tasks >= 4, history.of('public').live[0].status], [true, 'running']);
  });
});
