import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describeLoading, KEYED, rowsOf, type Loading } from '../support/loading';

const mode = 'replace';
const ALL = rowsOf([0, 1, 2]);
const OLD_ROWS = "INSERT INTO t (id, v) VALUES (7, 'old'), (999, 'old')";
const OLD = [
  ['7', 'old'],
  ['999', 'old'],
];
const UPPER = 'CREATE TRIGGER up BEFORE INSERT ON t FOR EACH ROW SET NEW.v = UPPER(NEW.v)';
const ALL_BUT_TRIGGER = 'SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER';

const childOf = (rule: string, child = 'child'): string =>
  `CREATE TABLE ${child} (t_id BIGINT, FOREIGN KEY (t_id) REFERENCES t (id) ON DELETE ${rule}); INSERT INTO ${child} VALUES (7)`;
const treeOf = (rule: string, nullability = ''): string =>
  `CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR(20), parent BIGINT ${nullability}, FOREIGN KEY (parent) REFERENCES t (id) ON DELETE ${rule})`;

async function stagingTable(loading: Loading): Promise<string> {
  return (await loading.tables()).find((name) => name.startsWith('_lakedeck_new'));
}

async function assertKeptOld(loading: Loading, expected: RegExp): Promise<void> {
  const message = await loading.fail({ mode });
  assert.match(message, expected);
  assert.match(message, /t still has its old rows/);
  await loading.assertHolds(OLD);
  await loading.assertNoStaging();
}

describeLoading('A replace', (it) => {
  const tables = {
    'a table with indexes': 'CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR(20), KEY by_v (v))',
    'a table with a trigger': `${KEYED}; CREATE TRIGGER idle BEFORE INSERT ON t FOR EACH ROW DO 0`,
    'a table with a check and a foreign key': `CREATE TABLE kind (id INT PRIMARY KEY); INSERT INTO kind VALUES (1);
      CREATE TABLE t (id BIGINT, v VARCHAR(20), kind INT DEFAULT 1,
        CONSTRAINT known FOREIGN KEY (kind) REFERENCES kind (id), CONSTRAINT positive CHECK (id >= 0))`,
    'a table that others refer to': `${KEYED}; CREATE TABLE child (t_id BIGINT, FOREIGN KEY (t_id) REFERENCES t (id))`,
    'a MyISAM table': `${KEYED} ENGINE = MyISAM`,
  };
  for (const [kind, table] of Object.entries(tables)) {
    it(`keeps the definition of ${kind}, whose readers see the old rows or the new`, async (loading) => {
      await loading.query(`${table}; ${OLD_ROWS}`);
      const definition = async () => [
        await loading.query('SHOW CREATE TABLE t'),
        await loading.query('SHOW TRIGGERS'),
        await loading.query(`SELECT table_name, referenced_table_name FROM information_schema.key_column_usage
          WHERE table_schema = DATABASE() AND referenced_table_name IS NOT NULL`),
      ];
      const before = await definition();
      const seen = new Set<string>();
      loading.proxy.intercept = async () =>
        void seen.add((await loading.query("SELECT COUNT(*), SUM(v = 'old') FROM t")).join());
      await loading.load({ mode, verify: true });
      assert.deepEqual([...seen], ['2,2', '300,0']);
      assert.deepEqual(await definition(), before);
      await loading.assertHolds(ALL);
      await loading.assertNoStaging();
    });
  }

  it('empties the table for an empty source', async (loading) => {
    await loading.query(`${KEYED}; ${OLD_ROWS}`);
    await loading.copy("SELECT 1 AS id, 'v' AS v WHERE false");
    assert.match(await loading.load({ mode, from: loading.file(0) }), /^Loaded 0 rows/);
    await loading.assertHolds([]);
  });

  it('keeps the old rows when the new break a foreign key', async (loading) => {
    await loading.query(`CREATE TABLE known (id BIGINT PRIMARY KEY); INSERT INTO known VALUES (7), (999);
      CREATE TABLE t (id BIGINT, v VARCHAR(20), FOREIGN KEY (id) REFERENCES known (id)); ${OLD_ROWS}`);
    await assertKeptOld(loading, /foreign key constraint fails/);
  });

  const meddling = {
    dropped: [(name) => `DROP TABLE ${name}`, /staging table was dropped/],
    'short of rows': [(name) => `DELETE FROM ${name} WHERE id = 1`, /has 299 rows, and should have 300/],
    'without an index that the table has got': [() => 'ALTER TABLE t ADD KEY (v)', /definition of t has changed/],
  };
  for (const [what, [sql, expected]] of Object.entries(meddling)) {
    it(`keeps the old rows when the staging table is ${what}`, async (loading) => {
      await loading.query(`${KEYED}; ${OLD_ROWS}`);
      loading.proxy.at(/^SELECT state FROM/, async () => void (await loading.query(sql(await stagingTable(loading)))));
      await assertKeptOld(loading, expected);
    });
  }

  it('keeps the old rows at a cancel, and resumes', async (loading) => {
    await loading.query(`${KEYED}; ${OLD_ROWS}`);
    assert.match(await loading.interrupt({ mode }), /t still has its old rows/);
    await loading.assertHolds(OLD);
    assert.match(await loading.load({ mode, verify: true }), /^Loaded 200 rows/);
    await loading.assertHolds(ALL);
    await loading.assertNoStaging();
  });

  it('starts over when a staged file has changed or gone', async (loading) => {
    await loading.interrupt({ mode });
    await loading.write([0], 'changed');
    await loading.load({ mode });
    await loading.assertHolds([...rowsOf([0], 'changed'), ...rowsOf([1, 2])]);
    await loading.interrupt({ mode });
    rmSync(loading.file(0));
    await loading.load({ mode });
    await loading.assertHolds(rowsOf([1, 2]));
  });

  for (const rule of ['CASCADE', 'SET NULL', 'RESTRICT']) {
    it(`never loses or changes children, with ON DELETE ${rule}`, async (loading) => {
      await loading.query(`${KEYED}; ${OLD_ROWS}; ${childOf(rule)}; INSERT INTO child VALUES (999)`);
      await assertKeptOld(loading, /refers to the row \(999\) of t/);
      assert.deepEqual(await loading.query('SELECT * FROM child ORDER BY 1'), [['7'], ['999']]);
      await loading.query('DELETE FROM child WHERE t_id = 999');
      await loading.load({ mode });
      await loading.assertHolds(ALL);
      assert.deepEqual(await loading.query('SELECT * FROM child'), [['7']]);
    });
  }

  for (const [rule, nullability] of [
    ['CASCADE', 'NULL'],
    ['RESTRICT', 'NULL'],
    ['CASCADE', 'NOT NULL'],
  ]) {
    it(`takes rows that refer to each other in any order, by a ${nullability} column with ${rule}`, async (loading) => {
      await loading.query(
        `${treeOf(rule, nullability)}; INSERT INTO t VALUES (999, 'old', 999), (7, 'old', 999); ${childOf('CASCADE')}`,
      );
      await loading.copy("SELECT range AS id, 'v' || range AS v, (range + 1) % 100 AS parent FROM range(100)");
      await loading.load({ mode, from: loading.file(0), verify: true });
      await loading.assertHolds(rowsOf([0]));
      assert.deepEqual(await loading.query('SELECT * FROM child'), [['7']]);
    });
  }

  it('keeps a trigger that the user can’t see', async (loading) => {
    await loading.query(`${KEYED}; ${OLD_ROWS}; ${UPPER}`);
    await loading.becomeUser(`${ALL_BUT_TRIGGER} ON @db.*`);
    await loading.load({ mode });
    await loading.assertHolds(rowsOf([0, 1, 2], 'V'));
    assert.equal((await loading.query('SHOW TRIGGERS')).length, 1);
  });

  it('swaps for a user with all rights on only this database', async (loading) => {
    await loading.query(`${KEYED}; ${OLD_ROWS}`);
    await loading.becomeUser('ALL ON @db.*');
    let swaps = 0;
    loading.proxy.at(/^RENAME/, () => void swaps++);
    await loading.load({ mode });
    assert.equal(swaps, 1);
    await loading.assertHolds(ALL);
  });

  it('is undone when a table that the user can’t see refers to the old rows', async (loading) => {
    const { name } = loading.database;
    const child = childOf('CASCADE', `${name}_hidden.child`).replace('REFERENCES t', `REFERENCES ${name}.t`);
    await loading.query(`${KEYED}; ${OLD_ROWS}; CREATE DATABASE ${name}_hidden; ${child}`);
    await loading.becomeUser('ALL ON @db.*');
    await assertKeptOld(loading, /can't see has a foreign key/);
    assert.deepEqual(await loading.query(`SELECT * FROM ${name}_hidden.child`), [['7']]);
  });

  it('reads a bounded number of rows for each of 100,000, with every kind of reference', async (loading) => {
    const rows = 100_000;
    const write = (first: number) =>
      loading.copy(
        `SELECT range AS id, 'v' AS v, nullif(range - 1, ${first - 1}) AS parent FROM range(${first}, ${first + rows})`,
      );
    const options = { from: loading.file(0), to: loading.database.url };
    await loading.query(treeOf('CASCADE'));
    await write(-rows / 2);
    await loading.load({ ...options, conf: { 'spark.sql.files.maxPartitionBytes': '128m' } });
    await loading.query(`${childOf('CASCADE')}; INSERT INTO child SELECT id FROM t WHERE id BETWEEN 0 AND 9999`);
    await write(0);
    const reads = async () =>
      (await loading.query("SHOW GLOBAL STATUS LIKE 'Handler_read%'")).reduce((sum, [, n]) => sum + Number(n), 0);
    const before = await reads();
    await loading.load({ ...options, mode });
    const perRow = ((await reads()) - before) / rows;
    assert.ok(perRow < 50, `${perRow} reads a row`);
    assert.deepEqual(await loading.query('SELECT COUNT(*), MIN(id), COUNT(parent) FROM t'), [['100000', '0', '99999']]);
  });
});
