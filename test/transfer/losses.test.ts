import assert from 'node:assert/strict';
import type { Loss } from '../../src/core/transfer/spec';
import { describeOnServers } from '../support/mysql';
import { assertMentions, itOnBothPaths, textSql, useValueRig } from './value-rig';

const nines = (count: number): string => '9'.repeat(count);

/** The source type, the column, the loss, a value that fits, and what others become. */
// prettier-ignore
const LOSS_CASES: [string, string, Loss, string, Record<string, string | null>][] = [
  ['DECIMAL(6,3)', 'DECIMAL(6,2)', 'round', '1.50', { '1.005': '1.01', '-1.005': '-1.01', '999.999': '1000.00' }],
  ['DECIMAL(6,3)', 'DECIMAL(6,2)', 'cut', '1.50', { '1.239': '1.23', '-0.009': '0.00' }],
  ['DOUBLE', 'INT', 'round', '7', { '2.5': '3', '-2.5': '-3', '-0.2': '0' }],
  ['DOUBLE', 'DECIMAL(5,2) UNSIGNED', 'round', '0.29', { '0.30000000000000004': '0.30', '-0.001': '0.00' }],
  ['FLOAT', 'DECIMAL(5,2)', 'cut', '0.29', { '1.239': '1.23' }],
  ['VARCHAR', 'INT', 'round', '7', { '2.5': '3', '-9.5': '-10', '-0.4': '0' }],
  ['VARCHAR', 'DECIMAL(65,30)', 'round', `${nines(35)}.${nines(30)}`, { [`${nines(34)}.${nines(31)}`]: `1${'0'.repeat(34)}.${'0'.repeat(30)}`, [`-0.${'0'.repeat(30)}5`]: `-0.${'0'.repeat(29)}1` }],
  ['VARCHAR', 'INT', 'cut', '7', { '-2.9': '-2' }],
  ['DOUBLE', 'FLOAT', 'round', '0.5', { '0.1': '0.1' }],
  ['DOUBLE', 'DOUBLE(5,2)', 'round', '0.50', { '1.239': '1.24' }],
  ['BIGINT', 'DOUBLE', 'round', '7', { '9007199254740993': '9.007199254740992e15' }],
  ['VARCHAR', 'VARCHAR(2)', 'cut', 'ab', { '😀é数': '😀é' }],
  ['VARCHAR', 'CHAR(2)', 'cut', 'ab', { 'a b': 'a', 'b ': 'b' }],
  ['VARCHAR', 'TINYTEXT', 'cut', 'ab', { ['é'.repeat(200)]: 'é'.repeat(127) }],
  ['VARCHAR', 'TINYTEXT CHARACTER SET gbk', 'cut', 'a'.repeat(200), { ['数'.repeat(200)]: '数'.repeat(127) }],
  ['BLOB', 'VARBINARY(2)', 'cut', 'ab', { abc: 'ab' }],
  ['TIMESTAMP', 'DATETIME', 'round', '2024-01-31 12:00:00', { '1969-12-31 23:59:59.5': '1970-01-01 00:00:00', '1969-12-31 23:59:59.4': '1969-12-31 23:59:59' }],
  ['TIMESTAMP_NS', 'DATETIME(6)', 'cut', '2024-01-31 12:00:00.000001', { '1969-12-31 23:59:59.999999999': '1969-12-31 23:59:59.999999' }],
  ['TIMESTAMP', 'DATE', 'cut', '2024-01-31', { '1969-12-31 23:00:00': '1969-12-31' }],
  ['TIME', 'TIME', 'round', '12:00:00', { '23:59:59.5': '24:00:00' }],
  ['DOUBLE', 'DOUBLE', 'null', '0.5', { nan: null, '-inf': null }],
  ['VARCHAR', 'DATE', 'null', '2024-01-31', { '': null, '2024-02-30': null }],
  ['VARCHAR', 'JSON', 'null', '[1]', { '[1': null }],
  ['BIGINT', 'TINYINT', 'null', '127', { '128': null }],
];
const COUNTED_AS = { round: 'rounded', cut: 'cut', null: 'made NULL' };

describeOnServers('Losses that the user allows', (server) => {
  const rig = useValueRig(server);

  itOnBothPaths(server, 'change only the values that do not fit, and are counted', async () => {
    const fields = LOSS_CASES.map(
      ([from, , , fits, changes], place) =>
        `([${[fits, ...Object.keys(changes)].map(textSql).join()}])[id]::${from} AS v${place}`,
    );
    await rig.table(`id INT, ${LOSS_CASES.map(([, into], place) => `v${place} ${into}`).join()}`);
    const allow = Object.fromEntries(LOSS_CASES.map(([, , loss], place) => [`v${place}`, loss]));
    const summary = await rig.load(await rig.parquet(`SELECT id, ${fields.join()} FROM range(1, 5) AS r(id)`), {
      allow,
    });

    const rows = await rig.query('SELECT * FROM t ORDER BY id');
    LOSS_CASES.forEach(([from, into, loss, fits, changes], place) => {
      const expected = [fits, ...Object.keys(changes).map((value) => changes[value]), null, null, null].slice(0, 4);
      assert.deepEqual([from, into, rows.map((row) => row[place + 1])], [from, into, expected]);
      assertMentions(
        summary,
        new RegExp(`Column v${place}: ${Object.keys(changes).length} values? ${COUNTED_AS[loss]}, as allowed`),
      );
    });
  });

  it('do not let another problem through', async () => {
    const source = await rig.parquet("SELECT unnest([1.239, 999.999]) AS v, TIMESTAMP '9999-12-31 23:59:59.5' AS seen");
    await rig.table('v DECIMAL(5,2) NOT NULL, seen DATETIME');
    const message = await rig.refusal(source, { allow: { v: 'round', seen: 'round' } });
    assertMentions(message, /999\.999 in .*out of range/, /Column seen .*is outside/);
    assertMentions(await rig.refusal(source, { allow: { v: 'null' } }), 'NOT NULL');
  });

  it('combine, with NULL as the last resort', async () => {
    await rig.table('v DECIMAL(5,2)');
    const source = await rig.parquet('SELECT unnest([1.239, 999.999, NULL]) AS v');
    assertMentions(await rig.load(source, { allow: { V: ['null', 'round'] } }), '1 value rounded', '1 value made NULL');
    assert.deepEqual(await rig.values('SELECT v FROM t ORDER BY v'), [null, null, '1.24']);
  });

  it('verify where a JSON column rounds', async () => {
    await rig.table('v JSON');
    await rig.load(await rig.parquet('SELECT [1e-23, 123456789.123456789e0] AS v'), { allow: { v: 'round' } });
    assert.deepEqual(await rig.values('SELECT JSON_LENGTH(v) FROM t'), ['2']);
  });

  itOnBothPaths(server, 'include rejected rows, up to a number, which are kept whole with their reasons', async () => {
    await rig.table('n TINYINT, s VARCHAR(2)');
    const source = await rig.parquet(
      "FROM (VALUES (1, 'a', 'x'), (300, 'abc', 'y'), (2, 'b', 'z'), (3, 'abc', NULL)) AS v(n, s, unmapped)",
    );
    assertMentions(await rig.refusal(source, { map: 'n,s', maxRejected: 1 }), '2 rows', 'more than the 1');

    const summary = await rig.load(source, { map: 'n,s', maxRejected: 2 });
    assertMentions(summary, 'Loaded 2 rows', 'Rejected 2 rows');
    assert.deepEqual(await rig.values('SELECT n FROM t ORDER BY n'), ['1', '2']);
    assert.deepEqual(await rig.workbench.sql(`FROM '${/see (.*\.parquet)/.exec(summary)[1]}' ORDER BY _row`), [
      ['300', 'abc', 'y', source, '2', 'n: the value is out of range; s: the value is longer than 2 characters'],
      ['3', 'abc', null, source, '4', 's: the value is longer than 2 characters'],
    ]);
  });
});
