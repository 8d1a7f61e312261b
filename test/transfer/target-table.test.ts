import assert from 'node:assert/strict';
import { describeLoading, KEYED, KEYLESS, rowsOf } from '../support/loading';

describeLoading('The target table', (it) => {
  it('is said to be created, but never with a database in its name', async (loading) => {
    assert.match(await loading.fail({ table: 'd.u' }), /no table "d.u".*database goes in the URL/);
    assert.match(await loading.load(), /Created the table t\./);
    await loading.query('CREATE TABLE `d.u` LIKE t');
    assert.doesNotMatch(await loading.load({ table: 'd.u' }), /Created/);
  });

  it('must have the key that is named', async (loading) => {
    await loading.query(KEYLESS);
    assert.match(await loading.fail({ key: 'id' }), /t has no unique key \(id\)/);
    await loading.assertHolds([]);
  });

  it('keeps its counter in a replace', async (loading) => {
    await loading.query('CREATE TABLE t (id BIGINT AUTO_INCREMENT PRIMARY KEY, v VARCHAR(20)) AUTO_INCREMENT = 1000');
    await loading.load({ mode: 'replace' });
    await loading.query("INSERT INTO t (v) VALUES ('next')");
    await loading.assertHolds([...rowsOf([0, 1, 2]), ['1000', 'next']]);
  });

  it('has the first of several duplicate keys named, with its row', async (loading) => {
    await loading.query(`${KEYED}; INSERT INTO t VALUES (5, 'old'), (6, 'old')`);
    assert.match(await loading.fail(), /already has the key "5" in part-0.parquet, row 6\./);
  });

  it('takes rejected rows from their file once it is wider, and verifies without them', async (loading) => {
    await loading.query('CREATE TABLE t (id TINYINT UNSIGNED, v VARCHAR(20))');
    const [, from] = /see (.*)\n.*--map/.exec(await loading.load({ maxRejected: 44 }));
    await loading.query('ALTER TABLE t MODIFY id BIGINT');
    assert.match(await loading.load({ verify: true }), /Left out 44 rows.*--map.*Verified: 256 rows/s);
    await loading.load({ from, map: 'id,v' });
    await loading.assertHolds(rowsOf([0, 1, 2]));
  });
});
