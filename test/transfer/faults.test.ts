import assert from 'node:assert/strict';
import { createConnection } from 'mysql2/promise';
import { eventually } from '../support/eventually';
import { FILE_DATA, type Cut } from '../support/fault-proxy';
import { CLAIM, describeLoading, KEYED, KEYLESS, rowsOf, type Loading } from '../support/loading';

const ALL = rowsOf([0, 1, 2]);
const SMALL_PARTITIONS = ['--conf', 'spark.sql.files.maxPartitionBytes=1'];
const PATHS = { 'LOAD DATA': { local_infile: 1 }, INSERT: { local_infile: 0 } };
const OLD_ROW = "INSERT INTO t VALUES (7, 'old')";
const TRIGGER = `CREATE TABLE log (id BIGINT);
  CREATE TRIGGER logs AFTER INSERT ON t FOR EACH ROW INSERT INTO log VALUES (NEW.id)`;

/** Cuts the connection at each step of a transfer: first before the server gets it, then when only the reply is due. */
function cutEveryStep({ proxy }: Loading): Set<string> {
  const cutsLeft = new Map<string, Cut[]>();
  const seen = new Set<string>();
  proxy.intercept = ({ text, earlier }) => {
    const step = `${earlier.find((other) => CLAIM.test(other))} ${text.replace(/^KILL \d+/, 'KILL')}`;
    const carriesRows = text === FILE_DATA || text.startsWith('INSERT INTO `');
    if (!cutsLeft.has(step)) cutsLeft.set(step, carriesRows ? ['midway', 'after'] : ['before', 'after']);
    seen.add(text.split(/\s/)[0]);
    return cutsLeft.get(step).shift();
  };
  return seen;
}

async function killCommandAt(loading: Loading, pattern: RegExp, nth: number, ...args: string[]): Promise<void> {
  const { child, finished } = loading.command(...SMALL_PARTITIONS, ...args);
  const kill = async (): Promise<Cut> => {
    child.kill('SIGKILL');
    await finished;
    return 'after';
  };
  loading.proxy.at(pattern, kill, nth);
  const { signal, stderr } = await finished;
  assert.equal(signal, 'SIGKILL', stderr);
}

describeLoading('A transfer under faults', (it, server) => {
  const patient = { conf: { 'spark.task.maxFailures': 20 }, verify: true };

  for (const [path, globals] of Object.entries(PATHS)) {
    for (const [kind, table] of Object.entries({ keyed: KEYED, keyless: KEYLESS })) {
      it(`appends once by ${path} to a ${kind} table, with a cut at every step`, async (loading) => {
        await loading.query(table);
        const seen = cutEveryStep(loading);
        assert.match(await server.withGlobals(globals, () => loading.load(patient)), /^Loaded 300 rows/);
        await loading.assertHolds(ALL);
        assert.equal(seen.has('LOAD'), path === 'LOAD DATA');
      });
    }
  }

  for (const [path, globals] of Object.entries(PATHS)) {
    it(`keeps nothing of a long ${path} that is cut after its first rows`, async (loading) => {
      await loading.copy("SELECT range AS id, repeat('v', 500) || range AS v FROM range(5000)");
      loading.proxy.at(/^(\(file data|INSERT INTO `t`)/, () => 'midway', 3);
      await server.withGlobals(globals, () => loading.load({ from: loading.file(0), verify: true }));
      assert.equal(loading.eventsOf('retry').length, 1);
      assert.deepEqual(await loading.query('SELECT COUNT(*), COUNT(DISTINCT v) FROM t'), [['5000', '5000']]);
    });
  }

  it('creates a table, and later sees that it is loaded, with a cut at every step', async (loading) => {
    cutEveryStep(loading);
    await loading.load(patient);
    cutEveryStep(loading);
    assert.match(await loading.load(patient), /already loaded/);
    await loading.assertHolds(ALL);
  });

  it('adds a column and upserts, with a cut at every step', async (loading) => {
    await loading.query('CREATE TABLE t (id BIGINT PRIMARY KEY); INSERT INTO t VALUES (7)');
    cutEveryStep(loading);
    await loading.load({ ...patient, mode: 'upsert', evolve: true });
    await loading.assertHolds(ALL);
  });

  it('replaces by a swap, with a cut at every step', async (loading) => {
    await loading.query(`${KEYLESS}; ${OLD_ROW}`);
    const seen = cutEveryStep(loading);
    await loading.load({ ...patient, mode: 'replace' });
    assert.ok(seen.has('RENAME'));
    await loading.assertHolds(ALL);
    await loading.assertNoStaging();
    assert.match(await loading.load({ mode: 'incremental' }), /No new files/);
  });

  it('replaces in one transaction, with a cut at every step', async (loading) => {
    await loading.query(`${KEYLESS}; ${OLD_ROW}; ${TRIGGER}`);
    cutEveryStep(loading);
    await loading.load({ ...patient, mode: 'replace' });
    await loading.assertHolds(ALL);
    await loading.assertNoStaging();
    assert.deepEqual(await loading.query('SELECT COUNT(*) FROM log'), [['300']]);
  });

  it('takes its locks back from a connection that the server thinks is alive', async (loading) => {
    loading.proxy.at(/^INSERT INTO _lakedeck_loads/, () => 'unnoticed');
    await loading.load();
    assert.equal(loading.eventsOf('retry').length, 1);
    await loading.assertHolds(ALL);
  });

  it('goes on in a new cluster when the worker is killed at COMMIT', async (loading) => {
    loading.proxy.at(/^COMMIT/, () => loading.killWorker());
    await loading.load();
    assert.ok(loading.eventsOf('cluster').some(({ reason }) => reason?.includes('SIGKILL')));
    await loading.assertHolds(ALL);
  });

  it('loads only what is missing after a kill at COMMIT, in partitions of another size', async (loading) => {
    await loading.write([3, 4, 5]);
    await killCommandAt(loading, /^COMMIT/, 2);
    const { code, stderr } = await loading.command().finished;
    assert.equal(code, 0, stderr);
    assert.match(stderr, /Skipped [23]00 rows/);
    await loading.assertHolds(rowsOf([0, 1, 2, 3, 4, 5]));
  });

  it('knows the new rows after a kill at the swap', async (loading) => {
    await loading.query(`${KEYLESS}; ${OLD_ROW}`);
    await killCommandAt(loading, /^RENAME/, 1, '--mode', 'replace');
    await eventually(() => loading.assertHolds(ALL));
    assert.match(await loading.load({ mode: 'incremental' }), /No new files/);
    await loading.assertHolds(ALL);
    await loading.assertNoStaging();
  });

  it('says what a cancel leaves missing, and resumes', async (loading) => {
    assert.match(await loading.interrupt(), /100 of 300 rows are loaded.*Missing:\n- part-1.*\n- part-2/s);
    await loading.assertHolds(rowsOf([0]));
    assert.match(await loading.load({ verify: true }), /^Loaded 200 rows.*Skipped 100 rows/s);
    await loading.assertHolds(ALL);
  });

  for (const [when, pattern] of Object.entries({ before: /^INSERT INTO _lakedeck_loads/, after: CLAIM })) {
    it(`gives way to a run that started during a cut, ${when} its own ledger entry`, async (loading) => {
      await loading.query(KEYLESS);
      loading.proxy.at(pattern, () => loading.proxy.cutAll());
      const first = loading.start({ waits: true, conf: { 'spark.sql.files.maxPartitionBytes': '1m' } });
      await loading.next(first, 'retry');
      const second = loading.load({ to: loading.database.url });
      loading.proxy.intercept = () => second.then(() => undefined);
      await second;
      first.retryNow();
      assert.match((await first.done).message, /taken over/);
      await loading.assertHolds(ALL);
    });
  }

  it('notices that the server has lost a partition which it had committed', async (loading) => {
    loading.proxy.at(/^SELECT COUNT.* FROM _lakedeck_commits/, async () => {
      await loading.query('DELETE FROM t WHERE id >= 200; DELETE FROM _lakedeck_commits WHERE part = 2');
    });
    assert.match(await loading.fail(), /lost 1 committed partition/);
    assert.match(await loading.load(), /^Loaded 100 rows/);
    await loading.assertHolds(ALL);
  });

  for (const [path, globals] of Object.entries(PATHS)) {
    const withRival = async (loading: Loading, test): Promise<void> => {
      await loading.query(KEYED);
      const rival = await createConnection((await server.started()).connectionOptions(loading.database.name));
      try {
        await rival.query('START TRANSACTION');
        await rival.query("INSERT INTO t VALUES (50, 'rival')");
        await test(rival);
      } finally {
        rival.destroy();
      }
      await loading.assertHolds(ALL);
    };

    it(`retries ${path} after a lock wait`, (loading) =>
      withRival(loading, (rival) =>
        server.withGlobals({ ...globals, innodb_lock_wait_timeout: 1 }, async () => {
          const run = loading.start();
          const retry = await loading.next(run, 'retry');
          assert.match(retry.error, /Lock wait timeout/);
          await rival.query('ROLLBACK');
          assert.equal((await run.done).status, 'completed');
        }),
      ));

    it(`retries ${path} after a deadlock`, (loading) =>
      withRival(loading, (rival) =>
        server.withGlobals(globals, async () => {
          // The server rolls back the smaller transaction.
          await rival.query('INSERT INTO t (id) VALUES ?', [rowsOf([10, 11, 12, 13]).map(([id]) => [id])]);
          const loaded = loading.load();
          const uncommitted = 'SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED; SELECT v FROM t WHERE id = 49';
          await eventually(async () => assert.deepEqual(await loading.query(uncommitted), [['v49']]));
          await rival.query("INSERT INTO t VALUES (1, 'rival')");
          await rival.query('ROLLBACK');
          await loaded;
          assert.match(loading.eventsOf('retry')[0].error, /Deadlock/);
        }),
      ));
  }
});
