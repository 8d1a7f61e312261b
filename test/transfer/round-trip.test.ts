import fc from 'fast-check';
import assert from 'node:assert/strict';
import { describeOnServers } from '../support/mysql';
import { columnNames, PROPERTY_RUNS, propertyTimeLimit, types } from './random-values';
import { hexOf, itOnBothPaths, textSql, useValueRig } from './value-rig';

const tables = fc
  .uniqueArray(fc.record({ name: columnNames, type: types }), { minLength: 1, selector: ({ name }) => name })
  .chain((columns) => {
    const row = fc.tuple(...columns.map(({ type }) => fc.option(type.values)));
    return fc.record({
      columns: fc.constant(columns),
      rows: fc.array(row, { minLength: 1, maxLength: 20, size: 'max' }),
    });
  });

const sorted = (rows: unknown[]): string[] =>
  rows
    .map((row) =>
      JSON.stringify(row, (_, value) => (value?.constructor === Object ? Object.entries(value).sort() : value)),
    )
    .sort();

describeOnServers('A round trip through a created table', (server) => {
  const rig = useValueRig(server);

  itOnBothPaths(server, 'keeps random values of random schemas', async function () {
    this.timeout(propertyTimeLimit);
    const property = fc.asyncProperty(tables, async ({ columns, rows }) => {
      const tuples = rows.map((row) => row.map((value, place) => value?.sql ?? `NULL::${columns[place].type.type}`));
      const names = columns.map(({ name }) => `"${name.replaceAll('"', '""')}"`);
      await rig.table();
      await rig.load(await rig.parquet(`FROM (VALUES (${tuples.join('), (')})) AS v(${names.join()})`));

      const reads = columns.map(({ name, type }) => type.read(`\`${name.replaceAll('`', '``')}\``));
      const found = (await rig.query(`SELECT ${reads.join()} FROM t`)).map((row) =>
        row.map((text, place) => (text === null ? null : columns[place].type.parse(text))),
      );
      assert.deepEqual(sorted(found), sorted(rows.map((row) => row.map((value) => value && value.expected))));
    });
    await fc.assert(property, PROPERTY_RUNS);
  });

  itOnBothPaths(server, 'keeps a lone column whose lines look like no row', async () => {
    for (const texts of [[''], [null], ['', '', null, 'NULL', '\n', '"', '\r', '\\', ''], ['\ufeffa', '\x1a', '\0']]) {
      const list = texts.map((text) => (text === null ? 'NULL' : textSql(text)));
      await rig.table();
      await rig.load(await rig.parquet(`SELECT unnest([${list.join()}]::VARCHAR[]) AS v`));
      assert.deepEqual(
        (await rig.values('SELECT HEX(v) FROM t')).sort(),
        texts.map((text) => text && hexOf(text)).sort(),
      );
    }
    await rig.table();
    await rig.load(await rig.parquet("SELECT unnest(['', NULL, '']::BLOB[]) AS v"));
    assert.deepEqual(await rig.values('SELECT HEX(v) FROM t ORDER BY 1'), [null, '', '']);
  });

  itOnBothPaths(server, 'keeps every power of two, as a number and as text', async () => {
    await rig.table('e INT, v DOUBLE, words VARCHAR(40)');
    const source = await rig.parquet('SELECT e, pow(2, e) AS v, -v AS words FROM range(-1074, 1024) AS r(e)');
    await rig.load(source);
    const rows = await rig.query('SELECT e, v, words FROM t');
    assert.equal(rows.length, 2098);
    for (const [exponent, number, words] of rows) {
      const power = 2 ** Number(exponent);
      assert.deepEqual([Number(number), Number(words)], [power, -power]);
    }
  });
});
