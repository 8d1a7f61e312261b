import assert from 'node:assert/strict';
import { describeLoading, rowsOf } from '../support/loading';

const TABLE = 'CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR(20), h VARCHAR(9) NOT NULL)';
const FILLS = "CREATE TRIGGER fills BEFORE INSERT ON t FOR EACH ROW SET NEW.h = CONCAT('h', NEW.id)";
const CHILD = 'CREATE TABLE child (id BIGINT, FOREIGN KEY (id) REFERENCES t (id))';
const FILLED = "SELECT COUNT(*) FROM t WHERE h = CONCAT('h', id)";

describeLoading('A required column that no field fills', (it, server) => {
  it('gets no invented value, whatever triggers the table has', (loading) =>
    server.withGlobals({ local_infile: 1 }, async () => {
      await loading.query(`${TABLE}; CREATE TRIGGER late AFTER INSERT ON t FOR EACH ROW DO 0`);
      assert.match(await loading.fail(), /Column h of t is NOT NULL/);
      await loading.query('CREATE TRIGGER idle BEFORE INSERT ON t FOR EACH ROW DO 0');
      for (const mode of ['append', 'upsert', 'replace']) assert.match(await loading.fail({ mode }), /'h'/);
      await loading.assertHolds([]);
    }));

  it('is filled by its trigger in an append, an upsert and a replace', async (loading) => {
    await loading.query(`${TABLE}; ${FILLS}`);
    await loading.load({ from: loading.file(0) });
    for (const mode of ['upsert', 'replace']) {
      await loading.load({ mode, verify: true });
      assert.deepEqual(await loading.query(FILLED), [['300']]);
    }
  });

  for (const [kind, table] of Object.entries({ required: TABLE, nullable: TABLE.replace(' NOT NULL', '') })) {
    it(`keeps the trigger’s value in a replace in place, as a ${kind} column`, async (loading) => {
      await loading.query(`${table}; ${FILLS}; ${CHILD}; INSERT INTO t (id) VALUES (1); INSERT INTO child VALUES (1)`);
      await loading.load({ mode: 'replace' });
      await loading.assertHolds(rowsOf([0, 1, 2]));
      assert.deepEqual(await loading.query(FILLED), [['300']]);
    });
  }

  it('keeps its values in an upsert, which refuses only new keys', async (loading) => {
    await loading.query(`${TABLE}; INSERT INTO t VALUES (1, 'old', 'h1'), (2, 'old', 'h2')`);
    const upsert = { mode: 'upsert', from: loading.file(0), verify: true };
    await loading.copy("SELECT 1 AS id, 'new' AS v");
    await loading.load(upsert);
    await loading.copy("SELECT unnest([2, 3]) AS id, 'newer' AS v");
    assert.match(await loading.fail(upsert), /key \(3\) is new to t, and a new row needs column h/);
    assert.deepEqual((await loading.query('SELECT * FROM t ORDER BY id')).join(' '), '1,new,h1 2,old,h2');
  });
});
