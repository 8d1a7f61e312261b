import assert from 'node:assert/strict';
import { describeOnServers } from '../support/mysql';
import { assertMentions, useValueRig } from './value-rig';

/** A column, a value for it, and the least that a trigger can change it to. */
const ALTERATIONS = [
  ['BIGINT', '9007199254740993', 'NEW.v - 1'],
  ['DECIMAL(38,10)', '1234567890123456789012345678.0123456789', 'NEW.v + 0.0000000001'],
  ['DECIMAL(5,2)', '10.00', '1'],
  ['FLOAT', '16777215::FLOAT', '16777214'],
  ['DOUBLE', '0.3::DOUBLE', '0.30000000000000004e0'],
  ['VARCHAR(9)', "'a'", "'a '"],
  ['VARCHAR(9)', "''", 'NULL'],
  ['TEXT', "'a'", "'A'"],
  ['VARBINARY(9)', 'NULL::BLOB', "''"],
  ['BLOB', "'a'::BLOB", "x'6100'"],
  ['DATETIME(6)', "TIMESTAMP '2024-01-31 12:00:00'", 'NEW.v + INTERVAL 1 MICROSECOND'],
  ['DATE', 'NULL::DATE', "'0000-00-00'"],
  ['TIME', 'NULL::TIME', "'100:00:00'"],
  ['JSON', '[9007199254740993]', "'[9007199254740992]'"],
];

describeOnServers('--verify', (server) => {
  const rig = useValueRig(server);

  it('fails when a trigger alters a value', async () => {
    for (const [type, value, altered] of ALTERATIONS) {
      await rig.table(`v ${type}`);
      await rig.query(`CREATE TRIGGER alters BEFORE INSERT ON t FOR EACH ROW SET NEW.v = ${altered}`);
      const { status, message } = await rig.transfer(await rig.parquet(`SELECT ${value} AS v`), { verify: true });
      assert.equal(status, 'failed', `${type} ${value}`);
      assertMentions(message, 'Verification failed: 1 of');
    }
  });

  it('reads a large table in batches, and finds one wrong row among them', async () => {
    await rig.table('id INT PRIMARY KEY, s VARCHAR(2000)');
    const source = await rig.parquet(`SELECT i AS id, repeat('"é' || chr(10), 600) || i AS s FROM range(8000) AS r(i)`);
    assertMentions(await rig.load(source), 'Verified: 8,000 rows');
    await rig.query("CREATE TRIGGER alters BEFORE UPDATE ON t FOR EACH ROW SET NEW.s = IF(NEW.id = 7990, '', NEW.s)");
    assertMentions(
      (await rig.transfer(source, { mode: 'upsert', verify: true })).message,
      "1 of the source's 8,000 rows",
    );
  });

  it('reads a document of several megabytes', async () => {
    await rig.table('v JSON');
    assertMentions(await rig.load(await rig.parquet("SELECT [repeat('数', 1500000)] AS v")), 'Verified: 1 row');
  });

  it('passes beside rows that the table had, and counts repeated rows', async () => {
    await rig.table('n INT, s VARCHAR(9)');
    await rig.query("INSERT INTO t VALUES (1, 'old'), (NULL, NULL)");
    assertMentions(await rig.load(await rig.parquet("SELECT 1 AS n, 'new' AS s FROM range(3)")), 'Verified: 3 rows');
  });
});
