import assert from 'node:assert/strict';
import { describeOnServers } from '../support/mysql';
import { assertMentions, useValueRig } from './value-rig';

/** The column, a value that it does not hold, and the column that results. */
const WIDENINGS = [
  ['SMALLINT', '70000::INTEGER', 'int'],
  ['INT UNSIGNED', '-1::INTEGER', 'bigint'],
  ['INT UNSIGNED', '18446744073709551615::UBIGINT', 'bigint unsigned'],
  ['BIGINT', '18446744073709551615::UBIGINT', 'decimal(20,0)'],
  ['INT', '1.5::DECIMAL(4,2)', 'decimal(12,2)'],
  ['INT', '1.5::DOUBLE', 'double'],
  ['DECIMAL(5,2)', '1.239::DECIMAL(4,3)', 'decimal(6,3)'],
  ['FLOAT', '0.1::DOUBLE', 'double'],
  ['VARCHAR(3)', "'abcd'", 'varchar(768)'],
  ['CHAR(3)', "'a '", 'varchar(768)'],
  ['VARCHAR(3)', "repeat('a', 70000)", 'longtext'],
  ['TINYTEXT', "repeat('a', 300)", 'longtext'],
  ['BINARY(2)', "'a'::BLOB", 'longblob'],
  ['DATE', "TIMESTAMP '2024-01-31 12:00:00'", 'datetime(6)'],
  ['TIMESTAMP NULL', "TIMESTAMP '2024-01-31 12:00:00.5'", 'timestamp(6)'],
  ['TIME', "TIME '12:00:00.5'", 'time(6)'],
  ['TINYINT', '7::BIGINT', 'tinyint'],
];

describeOnServers('--evolve', (server) => {
  const rig = useValueRig(server);
  const evolve = { evolve: true };
  const types = async () =>
    (await rig.query('SHOW COLUMNS FROM t')).map(([, type]) => type.replace(/int\(\d+\)/, 'int'));

  it('widens only the columns whose values need it', async () => {
    await rig.table(WIDENINGS.map(([type], place) => `v${place} ${type}`).join());
    await rig.load(await rig.parquet(`SELECT ${WIDENINGS.map(([, value], place) => `${value} AS v${place}`)}`), evolve);
    assert.deepEqual(
      await types(),
      WIDENINGS.map(([, , wider]) => wider),
    );
  });

  it('adds a column, which is NULL in the old rows', async () => {
    await rig.table('id INT');
    await rig.query('INSERT INTO t VALUES (1)');
    await rig.load(await rig.parquet("SELECT 2 AS id, '😀' AS note"), evolve);
    assert.deepEqual(await rig.query('SELECT * FROM t ORDER BY id'), [
      ['1', null],
      ['2', '😀'],
    ]);
    assert.deepEqual(await types(), ['int', 'varchar(768)']);
  });

  it('keeps defaults, comments, NOT NULL, collations and old values', async () => {
    await rig.table(String.raw`id TINYINT AUTO_INCREMENT PRIMARY KEY,
      code VARCHAR(3) CHARACTER SET latin1 COLLATE latin1_bin NOT NULL DEFAULT 'a''b' COMMENT 'current_timestamp,\nDEFAULT ''x''',
      story VARCHAR(3) NOT NULL DEFAULT 'é\\', bytes VARBINARY(2) DEFAULT 'ab',
      seen DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP`);
    await rig.query("INSERT INTO t (seen) VALUES ('2020-01-01')");
    const attributes = async () =>
      (await rig.query('SHOW FULL COLUMNS FROM t')).map(([name, , collation, nullable, key, , extra, , comment]) => [
        name,
        collation,
        nullable,
        key,
        /auto_increment|on update/.exec(extra)?.[0],
        comment,
      ]);
    const original = await attributes();
    const source = `SELECT 300 AS id, 'abcd' AS code, repeat('a', 9000) AS story, 'abc'::BLOB AS bytes, TIMESTAMP '2024-01-31 12:00:00.5' AS seen`;
    await rig.load(await rig.parquet(source), evolve);

    assert.deepEqual(await attributes(), original);
    await rig.query('INSERT INTO t () VALUES ()');
    assert.deepEqual(
      await rig.query("SELECT id, code, story, bytes, seen > '2021-01-01' FROM t WHERE id != 300 ORDER BY id"),
      [
        ['1', "a'b", 'é\\', 'ab', '0'],
        ['301', "a'b", 'é\\', 'ab', '1'],
      ],
    );
  });

  it('widens an indexed column no further than its index goes', async () => {
    await rig.table('a VARCHAR(3), b VARCHAR(100), INDEX (b, a)');
    const text = (length: number) => rig.parquet(`SELECT repeat('a', ${length}) AS a`);
    assertMentions(await rig.refusal(await text(700), evolve), '(b, a)', '3,072');
    await rig.load(await text(300), evolve);
    assert.deepEqual(await types(), ['varchar(668)', 'varchar(100)']);
  });

  it('changes nothing when some value fits no wider column', async () => {
    await rig.table('a TINYINT, b DOUBLE');
    assertMentions(await rig.refusal(await rig.parquet("SELECT 300 AS a, 'nan'::DOUBLE AS b, 1 AS c"), evolve), 'NaN');
    assert.deepEqual(await types(), ['tinyint', 'double']);
  });
});
