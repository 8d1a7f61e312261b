import assert from 'node:assert/strict';
import { PLAIN_COLLATION } from '../../src/core/transfer/mysql/key-checks';
import { describeOnServers } from '../support/mysql';
import { assertMentions, hexOf, useValueRig } from './value-rig';

describeOnServers('Keys that the server takes for the same', (server) => {
  const rig = useValueRig(server);
  const keys = (list: string) => rig.parquet(`SELECT unnest([${list}]) AS k`);
  const loose = 'k VARCHAR(9) COLLATE utf8mb4_unicode_ci PRIMARY KEY';

  for (const mode of ['append', 'upsert'] as const) {
    it(`are refused in an ${mode}`, async () => {
      for (const [columns, list, words, allow] of [
        ['k INT PRIMARY KEY', '3, 1, 2, 1', /duplicate key 1 .*row 2 and .*row 4/],
        [loose, "'a', 'b', 'A'", /collation.*"A" in .*row 3/],
        [loose, "'e', 'é'", /collation.*row 2/],
        [loose, "'ss', 'ß'", /collation.*row 2/],
        ['k VARCHAR(9) COLLATE utf8mb4_bin PRIMARY KEY', "'a', 'a '", /collation/],
        ['k TEXT NOT NULL, UNIQUE (k(2))', "'abc', 'abd'", /only their start.*row 1.*Index more/],
        ['k BLOB NOT NULL, UNIQUE (k(2))', "'abc'::BLOB, 'abd'", /only their start/],
        ['k DECIMAL(5,2) PRIMARY KEY', "'1.0', '1.00'", /duplicate key 1 /],
        ['k DECIMAL(5,2) PRIMARY KEY', "'0.0'::DOUBLE, '-0.0'", /duplicate key/],
        ['k DOUBLE PRIMARY KEY', "'-0.0'::DOUBLE, '0.0'", /duplicate key/],
        ['k DECIMAL(5,2) PRIMARY KEY', '0.1::DOUBLE, 0.101', /duplicate key 0.1 /, 'round'],
        ['k DATETIME PRIMARY KEY', "'2024-01-31 12:00:00Z', '2024-01-31 13:00:00+01'", /duplicate key/],
        ['k CHAR(2) PRIMARY KEY', "'abc', 'abd'", /duplicate key ab /, 'cut'],
      ] as const) {
        await rig.table(columns);
        assertMentions(await rig.refusal(await keys(list), { mode, allow: allow && { k: allow } }), words);
      }
    });

    it(`leave other keys alone in an ${mode}`, async () => {
      await rig.table(loose);
      await rig.load(await keys("'é', '数', 'a b', 'ab'"), { mode });
      assert.deepEqual(await rig.values('SELECT k FROM t ORDER BY k'), ['a b', 'ab', 'é', '数']);
    });
  }

  it('do not include NULLs, or keys that differ in one part', async () => {
    await rig.table('a INT, b VARCHAR(9), UNIQUE (a, b)');
    await rig.load(await rig.parquet("FROM (VALUES (2, 'é'), (1, 'é'), (1, NULL), (1, NULL)) AS v(a, b)"));
    assert.deepEqual(await rig.values('SELECT COUNT(*) FROM t'), ['4']);
  });

  it('never let an upsert overwrite a row that shares only a prefix', async () => {
    await rig.table('k VARCHAR(9) NOT NULL, UNIQUE (k(2))');
    await rig.query("INSERT INTO t VALUES ('abc')");
    assertMentions(await rig.refusal(await keys("'abd'"), { mode: 'upsert' }), 'a different row');
  });

  it('are guarded against in an upsert without a change to any value', async () => {
    for (const [type, value, read, expected] of [
      ['FLOAT', '16777215::FLOAT', 'v + 0e0', '16777215'],
      ['BIT(64)', '18446744073709551615::UBIGINT', 'v + 0', '18446744073709551615'],
      ['VARCHAR(9) CHARACTER SET utf16', "'é'", 'v', 'é'],
      ["ENUM('2', '1')", "'1'", 'v', '1'],
      ['JSON', '[1]', 'v', '[1]'],
    ]) {
      await rig.table(`v ${type}, id INT PRIMARY KEY, other INT UNIQUE`);
      await rig.query('INSERT INTO t VALUES (NULL, 1, 1)');
      await rig.load(await rig.parquet(`SELECT ${value} AS v, 1 AS id`), { mode: 'upsert' });
      assert.deepEqual(await rig.query(`SELECT ${read}, other FROM t`), [[expected, '1']]);
    }
  });

  it('differ only in case among plain ASCII, in each collation that is trusted so', async () => {
    const characters = new Set(Array.from({ length: 95 }, (_, place) => String.fromCharCode(32 + place).toLowerCase()));
    const pairs = [...characters].flatMap((first) => ['', ...characters].map((second) => first + second));
    const texts = pairs.filter((text) => !text.endsWith(' '));
    await rig.table('k VARCHAR(2) CHARACTER SET ascii');
    await rig.query(`INSERT INTO t VALUES ${texts.map((text) => `(x'${hexOf(text)}')`).join()}`);
    const collations = (await rig.query('SHOW COLLATION')).filter(([name]) => PLAIN_COLLATION.test(name));
    assert.ok(collations.length >= 10);
    const counts = collations.map(([name, charset]) => `COUNT(DISTINCT CONVERT(k USING ${charset}) COLLATE ${name})`);
    assert.deepEqual(await rig.query(`SELECT ${counts.join()} FROM t`), [counts.map(() => String(texts.length))]);
  });
});
