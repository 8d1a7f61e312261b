import assert from 'node:assert/strict';
import { readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { listRunIds, readRun } from '../../src/core/runs/history';
import { quoteName, quoteText } from '../../src/core/sql/quote';
import { eventually } from '../support/eventually';
import { fixtures, TestWorkbench, useWorkbench } from '../support/workbench';

const ENDLESS = 'SELECT max(hash(i)) FROM range(1000000000000) t(i)';

describe('Running SQL', () => {
  const workbench = useWorkbench();

  it('starts no process and makes no folder until a statement runs', async () => {
    assert.deepEqual([workbench.engine().clusters, readdirSync(workbench.root)], [[], []]);
    assert.deepEqual(await workbench.sql('SELECT 42'), [['42']]);
    assert.equal(workbench.engine().clusters[0].status, 'running');
  });

  it('gives exact values and their types', async () => {
    const { run, states } =
      workbench.script(`SELECT 9007199254740993 AS a, 1234567890123456789012345678.0123456789 AS a,
      TIMESTAMP_NS '2020-01-01 00:00:00.123456789', TIMESTAMPTZ '2020-01-01 05:00:00+05', '', NULL, 0.1::FLOAT, {'x y': [1, NULL]}, '\\xFF'::BLOB`);
    await run.done;
    const { columns, firstRows } = states[0].result;
    assert.deepEqual(firstRows, [
      [
        '9007199254740993',
        '1234567890123456789012345678.0123456789',
        '2020-01-01 00:00:00.123456789',
        '2020-01-01 00:00:00+00',
        '',
        null,
        '0.1',
        "{'x y': [1, NULL]}",
        '\\xFF',
      ],
    ]);
    assert.deepEqual(columns.slice(0, 2), [
      { name: 'a', type: 'BIGINT', numeric: true },
      { name: 'a', type: 'DECIMAL(38,10)', numeric: true },
    ]);
  });

  it('prints the powers of two that DuckDB’s own cast gets wrong', async () => {
    const [[text]] = await workbench.sql('SELECT pow(2, 81)');
    assert.equal(Number(text), 2 ** 81);
  });

  it('takes any text as a value and as a name', async () => {
    const texts = fc.sample(
      fc.string({ unit: fc.constantFrom("'", '"', '\\', '\0', ';', '\n', '--', '😀', 'a'), minLength: 1 }),
      { seed: 2, numRuns: 100 },
    );
    const names = texts.map((text) => text.replaceAll('\0', '0'));
    const { run, states } = workbench.script(
      `SELECT ${texts.map((text, place) => `${quoteText(text)} AS ${quoteName(names[place])}`)}`,
    );
    await run.done;
    assert.deepEqual(states[0].result.firstRows, [texts]);
    assert.deepEqual(
      states[0].result.columns.map(({ name }) => name),
      names,
    );
  });

  it('pages anywhere in a result, and clips long values only for a grid', async () => {
    const { run, states } = workbench.script("SELECT i, repeat('é', i % 2 * 1500) FROM range(300000) t(i)");
    await run.done;
    const { result, rowCount } = states[0];
    assert.equal(rowCount, 300_000);
    assert.deepEqual(await result.page({ offset: 299_998, limit: 5, clip: true }), [
      ['299998', ''],
      ['299999', { start: 'é'.repeat(1000), length: 1500 }],
    ]);
    assert.deepEqual(await result.page({ offset: 1, limit: 1, columns: [1], clip: false }), [['é'.repeat(1500)]]);
    await result.release();
    await assert.rejects(result.page({ offset: 0, limit: 1, clip: true }), /no longer kept/);
  });

  const largeShapes = {
    '2,000 columns': [
      `SELECT ${Array.from({ length: 2000 }, (_, place) => `'v' || (i + ${place})`)} FROM range(5000) t(i)`,
      5000,
    ],
    'megabyte values': ['SELECT repeat(md5(i::TEXT), 32768) FROM range(400) t(i)', 400],
  };
  for (const [name, [sql, rows]] of Object.entries(largeShapes)) {
    it(`holds a result with ${name}`, async () => {
      const { run, states } = workbench.script(sql);
      assert.equal((await run.done).message, 'Ran 1 statement.');
      assert.equal((await states[0].result.page({ offset: rows - 1, limit: 5, clip: true })).length, 1);
      await states[0].result.release();
    });
  }

  it('exports a result whose rows are too wide for the spool’s usual memory', async () => {
    const { run, states } = workbench.script('SELECT repeat(md5(i::TEXT), 64) AS s FROM range(150000) t(i)');
    await run.done;
    const file = await states[0].result.export('csv');
    assert.equal(statSync(file).size, 2 + 150_000 * 2049);
    rmSync(file);
    await states[0].result.release();
  });

  it('shows the first rows of an endless result, and keeps them after a cancel', async () => {
    const { run, states } = workbench.script('FROM range(1000000000000); SELECT 2');
    await eventually(() => assert.ok(states[0]?.rowCount > 2048));
    run.cancel();
    assert.equal((await run.done).status, 'cancelled');
    assert.deepEqual(
      states.map(({ status }) => status),
      ['cancelled', 'skipped'],
    );
    const last = states[0].rowCount - 1;
    assert.deepEqual(await states[0].result.page({ offset: last, limit: 1, clip: true }), [[String(last)]]);
    await states[0].result.release();
  });

  it('cancels a busy query without losing the process', async () => {
    const { pid } = workbench.engine().clusters[0];
    const { run, states } = workbench.script(ENDLESS);
    await eventually(() => assert.equal(states[0]?.status, 'running'));
    run.cancel();
    assert.equal((await run.done).status, 'cancelled');
    assert.deepEqual([await workbench.sql('SELECT 1'), workbench.engine().clusters[0].pid], [[['1']], pid]);
  });

  const errors = {
    'after non-ASCII text': ["SELECT 1;\nSELECT 'é😀', nope FROM range(1)", 'nope', /"nope" not found/],
    'after a path': [`SELECT * FROM '${fixtures}/abc.parquet' WHERE nope > 1`, 'nope', /"nope" not found/],
    'of syntax': ['SELECT 1 FORM x y', 'x', /syntax error/],
    'at a missing file': ["SELECT * FROM 'gone.parquet'", "'gone.parquet'", /no file or folder .*gone\.parquet/],
    'in a late row': [
      "SELECT if(i < 500000, '1', 'x')::INT FROM range(600000) t(i)",
      '::INT',
      /Could not convert string 'x'/,
    ],
  };
  for (const [name, [sql, marked, message]] of Object.entries(errors)) {
    it(`marks an error ${name}`, async () => {
      const { run, states } = workbench.script(sql);
      assert.equal((await run.done).status, 'failed');
      const { error } = states.at(-1);
      assert.match(error.message, message);
      assert.equal(sql.slice(error.span.start, error.span.end), marked);
    });
  }

  it('keeps a session’s temporary tables, settings and transaction between runs', async () => {
    const inSession = (sql) => workbench.sql(sql, { session: 'editor' });
    await inSession(
      "CREATE TABLE kept (a INT); CREATE TEMP TABLE mine AS SELECT 7; SET TimeZone = 'Asia/Tokyo'; BEGIN",
    );
    await inSession('INSERT INTO kept FROM mine');
    assert.deepEqual(await inSession("SELECT a, TIMESTAMPTZ '2020-01-01 00:00:00+00' FROM kept"), [
      ['7', '2020-01-01 09:00:00+09'],
    ]);
    assert.deepEqual(await workbench.sql('FROM kept'), []);
    await assert.rejects(workbench.sql('FROM mine'), /does not exist/);
    await inSession('COMMIT');
    assert.deepEqual(await workbench.sql('FROM kept'), [['7']]);
  });

  it('does not call the COMMIT of a failed transaction a success', async () => {
    const inSession = (sql) => workbench.sql(sql, { session: 'failing' });
    await assert.rejects(inSession("CREATE TABLE lost (a INT); BEGIN; INSERT INTO lost VALUES (5); SELECT 'x'::INT"));
    await assert.rejects(inSession('COMMIT'), /Nothing was committed/);
    assert.deepEqual(await inSession('INSERT INTO lost VALUES (6); FROM lost'), [['6']]);
  });

  it('fails a run whose process dies, and runs the next in a new one with the tables intact', async () => {
    await workbench.sql('CREATE TABLE survivor AS SELECT 5');
    const { run, states } = workbench.script(ENDLESS);
    await eventually(() => assert.equal(states[0]?.status, 'running'));
    process.kill(workbench.engine().clusters[0].pid, 'SIGKILL');
    const { status, message } = await run.done;
    assert.deepEqual([status, message], ['failed', "The cluster's process died (SIGKILL)."]);
    assert.deepEqual(await workbench.sql('FROM survivor'), [['5']]);
  });

  it('queues what exceeds the slots, and runs each once', async () => {
    await workbench.sql('CREATE TABLE tally (n INT)');
    await Promise.all(Array.from({ length: 20 }, (_, n) => workbench.sql(`INSERT INTO tally VALUES (${n})`)));
    assert.deepEqual(await workbench.sql('SELECT count(*), count(DISTINCT n) FROM tally'), [['20', '20']]);
  });

  it('shares the warehouse with another window, which waits visibly for a transaction', async () => {
    const other = new TestWorkbench(workbench.root);
    try {
      await workbench.sql('CREATE TABLE shared (a INT); BEGIN; INSERT INTO shared VALUES (1)', { session: 'writer' });
      const { run, states } = other.script('FROM shared');
      await eventually(() => assert.match(states[0]?.waitingFor, /warehouse/));
      await workbench.sql('COMMIT', { session: 'writer' });
      await run.done;
      assert.deepEqual(states[0].result.firstRows, [['1']]);
    } finally {
      await other.dispose();
    }
  });

  it('records each run in a log that holds no SQL', async () => {
    const { run } = workbench.script("SELECT 'secret' FROM range(3); CREATE TEMP TABLE t (a INT)");
    await run.done;
    assert.equal((await listRunIds(workbench.state))[0], run.id);
    const read = await readRun(workbench.state, run.id);
    const { tasks } = read.stages.get('statements');
    assert.deepEqual(
      [read.status, tasks.map(({ label, status, rows }) => [label, status, rows])],
      [
        'completed',
        [
          ['1. SELECT', 'completed', 3],
          ['2. CREATE', 'completed', 0],
        ],
      ],
    );
  });

  it('says why an engine can’t start, and leaves no temporary files', async () => {
    const broken = new TestWorkbench(undefined, path.join(fixtures, 'absent.js'));
    await assert.rejects(broken.sql('SELECT 1'), /could not start[^]*Cannot find module/);
    await broken.dispose();
    const scratch = path.join(broken.state.path, 'scratch');
    await eventually(() => assert.deepEqual(readdirSync(scratch), []));
  });
});
