import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { tempFolder } from '../support/folders';
import { describeLoading, rowsOf } from '../support/loading';

describeLoading('Loaded rows that have all changed', (it) => {
  const mode = 'incremental';

  it('are known by their keys in an incremental load', async (loading) => {
    await loading.load({ mode, key: 'id' });
    await loading.query("UPDATE t SET v = CONCAT('done', id)");
    await loading.write([3]);
    assert.match(await loading.load({ mode }), /^Loaded 100 rows/);
    await loading.assertHolds([...rowsOf([0, 1, 2], 'done'), ...rowsOf([3])]);
  });

  it('are known by the columns that their files had', async (loading) => {
    await loading.load({ mode });
    await loading.query('ALTER TABLE t ADD c INT DEFAULT 0');
    await loading.copy("SELECT 300::BIGINT AS id, 'new' AS v, 7 AS c", loading.file(3));
    assert.match(await loading.load({ mode }), /^Loaded 1 row/);
    await loading.assertHolds([...rowsOf([0, 1, 2]), ['300', 'new']]);
  });

  it('are not confused with another writer’s', async (loading) => {
    await loading.load({ mode, key: 'id' });
    await loading.query("TRUNCATE t; INSERT INTO t VALUES (5, 'other')");
    assert.match(await loading.fail({ mode }), /only 1 of their keys/);
    await loading.query('UPDATE t SET id = 999');
    assert.match(await loading.load({ mode }), /^Loaded 300 rows/);
  });
});

describeLoading('A file with the bytes of a loaded one', (it) => {
  it('loads from another partition', async (loading) => {
    const snap = tempFolder('snap');
    for (const day of [1, 2]) {
      cpSync(loading.file(0), path.join(snap, `day=${day}`, 'part-0.parquet'));
      await loading.load({ from: path.join(snap, `day=${day}`) });
    }
    assert.deepEqual(
      (await loading.query('SELECT day, COUNT(*) FROM t GROUP BY 1 ORDER BY 1')).join(' '),
      '1,100 2,100',
    );
  });

  it('loads from another folder if the table has none of its rows', async (loading) => {
    await loading.load();
    await loading.query("TRUNCATE t; INSERT INTO t VALUES (999, 'other')");
    const from = tempFolder('other');
    cpSync(loading.folder, from, { recursive: true });
    await loading.load({ from });
    await loading.assertHolds([...rowsOf([0, 1, 2]), ['999', 'other']]);
  });
});
