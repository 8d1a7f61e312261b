import assert from 'node:assert/strict';
import { copyFileSync, cpSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { tempFolder } from '../support/folders';
import { CLAIM, describeLoading, KEYED, KEYLESS, rowsOf, type Loading } from '../support/loading';

const ALL = rowsOf([0, 1, 2]);
const TWICE = rowsOf([0, 0, 1, 1, 2, 2]);

/** Starts a transfer, and holds its partitions back until `release`. */
async function startHeld(loading: Loading, options = {}) {
  let release: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const loaded = loading.load(options);
  await new Promise<void>((resolve, reject) => {
    loaded.catch(reject);
    loading.proxy.intercept = ({ text }) => {
      if (!CLAIM.test(text)) return undefined;
      resolve();
      return released;
    };
  });
  return { loaded, release };
}

describeLoading('A repeated append', (it) => {
  it('says that it is already loaded, and exits 0', async (loading) => {
    await loading.load();
    const { code, stderr } = await loading.command().finished;
    assert.equal(code, 0, stderr);
    assert.match(stderr, /already loaded: t has its 300 rows/);
    await loading.assertHolds(ALL);
  });

  it('loads once more for each --again', async (loading) => {
    await loading.load();
    await loading.load({ again: true, verify: true });
    assert.match(await loading.load(), /already loaded/);
    await loading.assertHolds(TWICE);
  });

  it('completes an interrupted --again only with the flag', async (loading) => {
    await loading.load();
    await loading.interrupt({ again: true });
    assert.match(await loading.fail(), /--again stopped after 100 rows.*Use --again to complete it/);
    assert.match(await loading.load({ again: true }), /^Loaded 200 rows/);
    await loading.assertHolds(TWICE);
  });

  const startedOver = { emptied: 'TRUNCATE t', dropped: 'DROP TABLE t', recreated: `DROP TABLE t; ${KEYLESS}` };
  for (const [what, sql] of Object.entries(startedOver)) {
    it(`loads a table afresh that was ${what}, after a finished or an interrupted run`, async (loading) => {
      await loading.interrupt();
      for (let round = 0; round < 2; round++) {
        await loading.query(sql);
        assert.match(await loading.load(), /^Loaded 300 rows/);
        await loading.assertHolds(ALL);
      }
    });
  }

  const meddling = { deleted: 'DELETE FROM t WHERE id < 5', edited: "UPDATE t SET v = 'x' WHERE id < 5" };
  for (const [what, sql] of Object.entries(meddling)) {
    it(`is refused when some rows were ${what}`, async (loading) => {
      await loading.query(KEYED);
      await loading.load();
      await loading.query(sql);
      assert.match(await loading.fail(), /5 of those 300 rows are no longer there.*Nothing was written/);
    });
  }

  const REFILL = "TRUNCATE t; INSERT INTO t VALUES (999, 'other')";
  it('loads a keyed table that others have refilled', async (loading) => {
    await loading.query(KEYED);
    await loading.load();
    await loading.query(REFILL);
    await loading.load();
    await loading.assertHolds([...ALL, ['999', 'other']]);
  });

  it('is refused on a keyless table that others have refilled', async (loading) => {
    await loading.load();
    await loading.query(REFILL);
    assert.match(await loading.fail(), /300 of those 300 rows are no longer there.*--again/);
    await loading.assertHolds([['999', 'other']]);
  });

  it('is refused after a change to a file, the files or the mapping', async (loading) => {
    await loading.load();
    assert.match(await loading.fail({ map: 'id|id' }), /mapping has changed/);
    await loading.write([3]);
    assert.match(await loading.fail(), /it has new files.*--mode incremental/);
    rmSync(loading.file(2));
    assert.match(await loading.fail(), /part-2.parquet was loaded into t and is gone/);
    await loading.write([0], 'changed');
    assert.match(await loading.fail(), /part-0.parquet is not the file that was loaded/);
    await loading.assertHolds(ALL);
  });

  it('knows its rows by their key where a trigger changes them', async (loading) => {
    await loading.query(`${KEYED}; CREATE TRIGGER up BEFORE INSERT ON t FOR EACH ROW SET NEW.v = UPPER(NEW.v)`);
    await loading.interrupt();
    assert.match(await loading.load(), /^Loaded 200 rows/);
    await loading.assertHolds(rowsOf([0, 1, 2], 'V'));
  });

  it('notices other values behind the same footer, also on a table with a trigger', async (loading) => {
    await loading.query(`${KEYED}; CREATE TRIGGER idle BEFORE INSERT ON t FOR EACH ROW DO 0`);
    const write = (middle: string) =>
      loading.workbench.sql(`COPY (FROM (VALUES (1, 'a'), (2, '${middle}'), (3, 'z')) AS r(id, v))
        TO '${loading.file(0)}' (COMPRESSION uncompressed)`);
    await write('m');
    await loading.load({ from: loading.file(0) });
    await write('n');
    assert.match(await loading.fail({ from: loading.file(0) }), /1 of those 3 rows/);
    assert.match(await loading.fail({ from: loading.file(0), mode: 'incremental' }), /was written again/);
  });

  it('resumes from a folder that has been moved or copied', async (loading) => {
    await loading.interrupt();
    const from = tempFolder('moved');
    cpSync(loading.folder, from, { recursive: true });
    assert.match(await loading.load({ from }), /^Loaded 200 rows/);
    assert.match(await loading.load(), /already loaded/);
    await loading.assertHolds(ALL);
  });

  it('is refused for a loaded file under another name', async (loading) => {
    await loading.load();
    const from = path.join(tempFolder('renamed'), 'other.parquet');
    copyFileSync(loading.file(1), from);
    assert.match(await loading.fail({ from }), /other.parquet looks like a copy of .*part-1.parquet.*--again/);
    await loading.assertHolds(ALL);
  });

  it('tells of the rows that the first run rejected', async (loading) => {
    await loading.query('CREATE TABLE t (id TINYINT UNSIGNED, v VARCHAR(20))');
    await loading.load({ maxRejected: 44 });
    assert.match(await loading.load(), /has its 256 rows.*\nLeft out 44 rows/);
  });

  it('is refused while the same transfer runs', async (loading) => {
    const { loaded, release } = await startHeld(loading);
    assert.match(await loading.fail(), /same transfer into t is already running/);
    release();
    await loaded;
    await loading.assertHolds(ALL);
  });

  it('of other sources waits its turn, without taking the engine’s slots', async (loading) => {
    const others = [3, 4, 5];
    await loading.write(others);
    const { loaded, release } = await startHeld(loading, { from: path.join(loading.folder, 'part-[012].parquet') });
    const waiting = others.map((file) => loading.start({ from: loading.file(file) }));
    await Promise.all(waiting.map((run) => loading.next(run, 'note')));
    assert.deepEqual(await loading.workbench.sql('SELECT 1'), [['1']]);
    release();
    await loaded;
    for (const run of waiting) assert.match((await run.done).message, /^Loaded 100 rows/);
    await loading.assertHolds(rowsOf([0, 1, 2, ...others]));
  });

  it('reads a ledger of format 1, and refuses a later one', async (loading) => {
    const from = path.join(__dirname, '../fixtures/files/two-rows.parquet');
    await loading.query(readFileSync(path.join(__dirname, 'ledger-format-1.sql'), 'utf8'));
    assert.match(await loading.load({ from }), /^Loaded 1 row.*Skipped 1 row/s);
    await loading.assertHolds([
      ['1', 'new'],
      ['2', 'new'],
    ]);
    await loading.query(`UPDATE _lakedeck_loads SET record = '{"format":2}'`);
    assert.match(await loading.fail({ from }), /later version of Lakedeck/);
  });
});

describeLoading('An incremental load', (it) => {
  const mode = 'incremental';

  it('takes only new files, and leaves deleted rows deleted', async (loading) => {
    await loading.load({ mode });
    await loading.query('DELETE FROM t WHERE id < 100');
    assert.match(await loading.load({ mode }), /No new files/);
    await loading.write([3]);
    assert.match(await loading.load({ mode, verify: true }), /^Loaded 100 rows/);
    await loading.assertHolds(rowsOf([1, 2, 3]));
  });

  it('serves a landing folder, whose loaded files are taken away', async (loading) => {
    await loading.load({ mode });
    for (const file of [0, 1, 2]) rmSync(loading.file(file));
    await loading.write([3, 4]);
    await loading.interrupt({ mode });
    await loading.load({ mode });
    await loading.assertHolds(rowsOf([0, 1, 2, 3, 4]));
  });

  it('passes over a file that was written again the same, and refuses one that was not', async (loading) => {
    await loading.load({ mode });
    await loading.write([1]);
    assert.match(await loading.load({ mode }), /No new files/);
    await loading.write([1], 'changed');
    assert.match(await loading.fail({ mode }), /part-1.parquet is not the file that was loaded/);
    await loading.assertHolds(ALL);
  });

  it('refuses a renamed file, and an old one that was compacted into a larger', async (loading) => {
    await loading.load({ mode });
    await loading.write([3]);
    await loading.load({ mode });
    renameSync(loading.file(0), loading.file(9));
    assert.match(await loading.fail({ mode }), /part-9.parquet looks like a copy/);
    await loading.copy("SELECT range AS id, 'v' || range AS v FROM range(-900, 100)", loading.file(9));
    assert.match(await loading.fail({ mode }), /already has 100 rows of the new files.*rewritten/);
    await loading.assertHolds(rowsOf([0, 1, 2, 3]));
  });

  it('goes on from a replace', async (loading) => {
    await loading.load({ mode });
    rmSync(loading.file(0));
    await loading.load({ mode: 'replace' });
    await loading.write([0, 3]);
    assert.match(await loading.load({ mode }), /^Loaded 200 rows/);
    await loading.assertHolds(rowsOf([0, 1, 2, 3]));
  });
});

describeLoading('An upsert', (it) => {
  const mode = 'upsert';

  it('keeps the values of unmapped columns, and writes each time', async (loading) => {
    await loading.query(`CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR(20), note VARCHAR(9) DEFAULT 'new');
      INSERT INTO t VALUES (1, 'old', 'kept')`);
    await loading.load({ mode });
    await loading.write([0], 'changed');
    assert.match(await loading.load({ mode, verify: true }), /^Loaded 300 rows/);
    await loading.assertHolds([...rowsOf([0], 'changed'), ...rowsOf([1, 2])]);
    assert.deepEqual((await loading.query('SELECT note FROM t WHERE id < 2 ORDER BY id')).flat(), ['new', 'kept']);
  });

  it('resumes, unless its rows have been edited since', async (loading) => {
    await loading.query(`${KEYED}; CREATE TRIGGER idle BEFORE INSERT ON t FOR EACH ROW DO 0`);
    await loading.interrupt({ mode });
    assert.match(await loading.load({ mode }), /^Loaded 200 rows/);
    await loading.interrupt({ mode });
    await loading.query("UPDATE t SET v = 'edited' WHERE id = 5");
    assert.match(await loading.load({ mode }), /^Loaded 300 rows/);
    await loading.assertHolds(ALL);
  });

  it('does not overwrite a row that matches only on a second unique key', async (loading) => {
    await loading.query(
      "CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR(20) UNIQUE); INSERT INTO t VALUES (999, 'v5')",
    );
    assert.match(await loading.fail({ mode, from: loading.file(0) }), /another unique key/);
    await loading.assertHolds([['999', 'v5']]);
  });

  it('refuses a source that has a key twice', async (loading) => {
    await loading.query(KEYED);
    await loading.copy("SELECT 5::BIGINT AS id, 'again' AS v", loading.file(3));
    assert.match(await loading.fail({ mode }), /duplicate key 5/);
    await loading.assertHolds([]);
  });
});

describeLoading('A dry run', (it) => {
  it('sends nothing that writes, with or without a ledger', async (loading) => {
    const dryRuns = async (): Promise<string[]> => {
      const verbs = new Set<string>();
      loading.proxy.intercept = ({ text }) => void verbs.add(text.split(/\s/)[0]);
      const plans = [];
      for (const mode of ['append', 'incremental', 'upsert', 'replace'])
        plans.push(await loading.load({ mode, key: 'id', dryRun: true }));
      assert.deepEqual([...verbs].sort(), ['(login)', 'PREPARE', 'SELECT', 'SET', 'SHOW']);
      return plans;
    };
    assert.match((await dryRuns())[0], /Partitions: 3.*CREATE TABLE `t`/s);
    assert.deepEqual(await loading.tables(), []);
    await loading.interrupt({ key: 'id' });
    assert.match((await dryRuns())[0], /200 rows to load.*Loaded by an earlier run: 100 rows/s);
  });
});
