import assert from 'node:assert/strict';
import { describeLoading, KEYED, KEYLESS, rowsOf, type Loading } from '../support/loading';

const ALL = rowsOf([0, 1, 2]);
const ROWS = /^(INSERT|REPLACE) INTO `t`/;

async function withOthersLedger(loading: Loading, table: string, ...grants: string[]): Promise<void> {
  await loading.query(table);
  await loading.load({ table: 'other' });
  await loading.becomeUser('SELECT, INSERT, UPDATE ON @db.t', ...grants);
}

const situations = {
  'no CREATE right': async (loading: Loading, table: string) => {
    await loading.query(table);
    await loading.becomeUser('SELECT, INSERT, UPDATE, DELETE ON @db.*');
  },
  'a ledger that the user can’t see': withOthersLedger,
  'a ledger that the user can only read': (loading: Loading, table: string) =>
    withOthersLedger(loading, table, 'SELECT ON @db.*'),
  'a MyISAM table': (loading: Loading, table: string) => loading.query(`${table} ENGINE = MyISAM`),
};

describeLoading('Without a ledger', (it) => {
  for (const [situation, arrange] of Object.entries(situations)) {
    it(`a key makes a lost reply and a repeat safe, with ${situation}`, async (loading) => {
      await arrange(loading, KEYED);
      await loading.load({ from: loading.file(0) });
      loading.proxy.at(/^COMMIT/, () => 'after');
      await loading.load();
      assert.equal(loading.eventsOf('retry').length, 1);
      assert.match(await loading.load(), /already loaded/);
      assert.match(await loading.load({ dryRun: true }), /already loaded/);
      await loading.write([1], 'changed');
      assert.match(await loading.fail(), /already has 100 of the source's keys/);
      assert.match(await loading.fail({ mode: 'incremental' }), /needs Lakedeck's ledger/);
      await loading.assertHolds(ALL);
    });

    it(`a keyless table stops at a lost reply, with ${situation}`, async (loading) => {
      await arrange(loading, KEYLESS);
      const from = loading.file(0);
      loading.proxy.at(/^COMMIT/, () => 'after');
      assert.match(await loading.fail({ from }), /rows could double.*Uncertain.*\n- part-0.*Check the table/s);
      assert.match(await loading.fail({ from }), /uncertain whether an earlier run loaded them/);
      await loading.assertHolds(rowsOf([0]));
      await loading.load({ from, again: true });
      await loading.assertHolds(rowsOf([0, 0]));
    });
  }

  it('a keyless table is retried after a cut that it has rolled back', async (loading) => {
    await situations['no CREATE right'](loading, KEYLESS);
    loading.proxy.at(/^\(file data/, () => 'midway');
    await loading.load();
    assert.equal(loading.eventsOf('retry').length, 1);
    await loading.assertHolds(ALL);
  });

  it('a replace is refused without the CREATE right', async (loading) => {
    await situations['no CREATE right'](loading, `${KEYED}; INSERT INTO t VALUES (7, 'old')`);
    assert.match(await loading.fail({ mode: 'replace' }), /needs the CREATE and DROP rights/);
    await loading.assertHolds([['7', 'old']]);
  });

  it('a user who may only create, insert and select can load', async (loading) => {
    await loading.becomeUser('CREATE, INSERT, SELECT ON @db.*');
    await loading.load();
    await loading.assertHolds(ALL);
    assert.deepEqual(await loading.tables(), ['t']);
  });

  it('MyISAM takes whole statements, so that a cut leaves no half of a row', async (loading) => {
    await situations['a MyISAM table'](loading, KEYED);
    loading.proxy.at(ROWS, () => 'midway');
    await loading.load();
    assert.equal(loading.eventsOf('retry').length, 1);
    await loading.assertHolds(ALL);
  });
});

describeLoading('The AnalyticDB profile', (it) => {
  const ANALYTIC_DB = "CREATE FUNCTION adb_version() RETURNS VARCHAR(9) DETERMINISTIC RETURN '3.1.0'";

  it('creates a distributed table, with TIMESTAMP for a timestamp', async (loading) => {
    await loading.query(ANALYTIC_DB);
    await loading.copy("SELECT 1::BIGINT AS id, TIMESTAMP '2050-01-01 00:00:00.001' AS seen");
    const plan = await loading.load({ from: loading.file(0), key: 'id', dryRun: true });
    assert.match(plan, /AnalyticDB 3.1.0.*by REPLACE INTO.*`seen` TIMESTAMP.*DISTRIBUTED BY HASH\(`id`\)/s);
    assert.deepEqual(await loading.tables(), []);
  });

  it('writes by REPLACE, again after a lost reply, and checks for existing keys first', async (loading) => {
    await loading.query(`${ANALYTIC_DB}; ${KEYED} ENGINE = MyISAM`);
    loading.proxy.at(/^REPLACE INTO/, () => 'after');
    await loading.load({ verify: true });
    assert.equal(loading.eventsOf('retry').length, 1);
    assert.match(await loading.load(), /already loaded/);
    await loading.write([2], 'changed');
    assert.match(await loading.fail(), /already has 100 of the source's keys/);
    await loading.assertHolds(ALL);
    await loading.load({ mode: 'upsert' });
    await loading.assertHolds([...rowsOf([0, 1]), ...rowsOf([2], 'changed')]);
    assert.deepEqual(await loading.tables(), ['t']);
  });

  it('refuses what it can’t do safely', async (loading) => {
    await loading.query(`${ANALYTIC_DB}; ${KEYED} ENGINE = MyISAM`);
    assert.match(await loading.fail({ mode: 'replace' }), /no atomic rename/);
    assert.match(await loading.fail({ mode: 'upsert', map: 'id|id' }), /Map every column/);
    assert.match(await loading.fail({ mode: 'incremental' }), /needs Lakedeck's ledger/);
    assert.match(await loading.fail({ evolve: true }), /--evolve is not supported/);
    await loading.assertHolds([]);
  });
});
