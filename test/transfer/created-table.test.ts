import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { describeOnServers } from '../support/mysql';
import { assertMentions, itOnBothPaths, useValueRig } from './value-rig';

describeOnServers('A created table', (server) => {
  const rig = useValueRig(server);
  const isMysql = server.flavor === 'mysql';
  const columns = (count: number, value: (place: number) => string) =>
    Array.from({ length: count }, (_, place) => `${value(place)} AS v${place}`).join();
  beforeEach(() => rig.table());

  it('has a column that holds each type', async () => {
    const expected = {
      true: 'tinyint',
      '1::UTINYINT': 'tinyint unsigned',
      '1::SMALLINT': 'smallint',
      '1::UBIGINT': 'bigint unsigned',
      '1::DECIMAL(38,10)': 'decimal(38,10)',
      '0::DECIMAL(38,31)': 'varchar(768)',
      "'a'": 'varchar(768)',
      "repeat('a', 300)": 'varchar(2048)',
      "repeat('a', 3000)": 'longtext',
      "'a'::BLOB": 'longblob',
      'uuid()': 'char(36)',
      'now()': 'datetime(6)',
      "TIME '12:00:00'": 'time(6)',
      '[1]': isMysql ? 'json' : 'longtext',
      '[0.30000000000000004::DOUBLE]': 'longtext',
      "'{}'::JSON": 'longtext',
    };
    await rig.load(await rig.parquet(`SELECT ${Object.keys(expected).map((value, place) => `${value} AS v${place}`)}`));
    const shown = await rig.query('SHOW COLUMNS FROM t');
    assert.deepEqual(
      shown.map(([, type]) => type.replace(/int\(\d+\)/, 'int')),
      Object.values(expected),
    );
  });

  it('keeps text keys apart that differ in any way, in a latin1 database too', async () => {
    await rig.query('ALTER DATABASE CHARACTER SET latin1');
    const source = await rig.parquet(
      "SELECT unnest(['a', 'A', 'a ', 'á', '', '😀', '😁']) AS k, 1 AS n, 'x'::BLOB AS b",
    );
    await rig.load(source, { key: 'k,n,b' });
    assert.deepEqual(await rig.query("SELECT COUNT(DISTINCT k), SUM(k = 'a') FROM t"), [['7', '1']]);
  });

  it('takes a key of 768 characters, and refuses a longer one or a NULL', async () => {
    const key = (value: string) => rig.parquet(`SELECT ${value} AS k`);
    assertMentions(await rig.refusal(await key("repeat('😀', 769)"), { key: 'k' }), '(k)', 'shorter key');
    assertMentions(await rig.refusal(await key('NULL::INTEGER'), { key: 'k' }), 'NULL in');
    await rig.load(await key("repeat('😀', 768)"), { key: 'k' });
    assert.deepEqual(await rig.values('SELECT CHAR_LENGTH(k) FROM t'), ['768']);
  });

  it('refuses a name that MySQL would change or can’t have', async () => {
    for (const name of ['😀', 'a ', 'x'.repeat(65)])
      assertMentions(await rig.refusal(await rig.parquet(`SELECT 1 AS "${name}"`)), JSON.stringify(name), '--map');
  });

  for (const [title, count, value] of [
    ['100 long texts', 100, () => "repeat('é', 1500)"],
    ['500 short texts', 500, (place: number) => `'text ${place}'`],
    ['500 mixed columns', 500, (place: number) => ['1.5::DOUBLE', "'a'", "DATE '2024-01-31'", '7'][place % 4]],
  ] as const)
    itOnBothPaths(server, `holds ${title}`, async () => {
      const source = await rig.parquet(`SELECT ${columns(count, value)}`);
      await rig.load(source);
      assert.deepEqual(await rig.query('SELECT * FROM t'), await rig.workbench.sql(`FROM '${source}'`));
    });

  it('can be replaced when it is that wide', async () => {
    for (const text of ['old', 'new'])
      await rig.load(await rig.parquet(`SELECT ${columns(400, () => `'${text}'`)}`), { mode: 'replace' });
    assert.deepEqual(await rig.values('SELECT v399 FROM t'), ['new']);
  });

  it('is not made for a row that no InnoDB page holds', async () => {
    const source = await rig.parquet(
      `SELECT ${columns(400, () => 's')} FROM (VALUES ('a'), (repeat('a', 20))) AS v(s)`,
    );
    assertMentions(await rig.refusal(source), /row 2 takes more than.*fewer columns/);
  });

  it('is not made when one file has a damaged data page', async () => {
    const rows = 'SELECT i, md5(i::VARCHAR) AS s FROM range(5000) AS r(i)';
    const [whole, damaged] = [await rig.parquet(rows), await rig.parquet(rows, ', COMPRESSION zstd')];
    const bytes = readFileSync(damaged);
    writeFileSync(damaged, bytes.fill(0xff, 4, 200));
    const glob = `{${[whole, damaged].map((file) => /source-\d+/.exec(file)[0])}}.parquet`;
    assertMentions(await rig.refusal(glob), `Can't read ${damaged}, so nothing was written`);
  });
});
