import assert from 'node:assert/strict';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { folderWith } from '../support/folders';
import { fixtures, useWorkbench } from '../support/workbench';

describe('Reading files by path', () => {
  const workbench = useWorkbench();
  const read = (from, folder = fixtures) => workbench.sql(`FROM '${from.replaceAll("'", "''")}'`, { folder });
  const typed = async (name, contents) => {
    const folder = folderWith({ [name]: contents });
    const described = await workbench.sql(`DESCRIBE '${name}'`, { folder });
    return [described.map(([, type]) => type), ...(await read(name, folder))];
  };
  const parquet = async (folder, name, select) => {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    await workbench.sql(`COPY (${select}) TO '${name.replaceAll("'", "''")}' (FORMAT parquet)`, { folder });
  };

  it('reads a Spark folder without its work in progress, as a folder and as a glob', async () => {
    for (const from of ['spark-output', 'spark-output/**/*.parquet'])
      assert.deepEqual(await read(from), [
        ['1', '1'],
        ['2', null],
      ]);
  });

  it('unites schemas that differ between files', async () => {
    assert.deepEqual(await read('evolving/*.parquet'), [
      ['1', '1.0', null],
      ['3000000000', '2.6', 'x'],
    ]);
  });

  it('refuses a value that the common type would change', async () => {
    const folder = folderWith({});
    await parquet(folder, 'd/1.parquet', 'SELECT 9007199254740993 AS v');
    await parquet(folder, 'd/2.parquet', 'SELECT 1.5::DOUBLE AS V');
    await assert.rejects(read('d', folder), /Column v is BIGINT.*9007199254740993/);
  });

  it('refuses a decimal that it can’t read exactly', async () => {
    await assert.rejects(read('decimal50.parquet'), /total .* 50 digits/);
  });

  it('types a partition column only where its values read back, and decodes them', async () => {
    const folder = folderWith({});
    await parquet(folder, 'd/month=01/day=2024-02-29/city=S%C3%A3o%2FP/000000_0', 'SELECT 1 AS id');
    await parquet(folder, 'd/month=10/day=2024-03-01/city=NULL/20240301_abc', 'SELECT 2 AS id');
    writeFileSync(path.join(folder, 'd/README.md'), 'Orders');
    assert.deepEqual(await workbench.sql("SELECT id, month, day + 1, city FROM 'd'", { folder }), [
      ['1', '01', '2024-03-01', 'São/P'],
      ['2', '10', '2024-03-02', 'NULL'],
    ]);
  });

  it('takes brackets, quotes and other scripts in a path literally', async () => {
    const folder = path.join(folderWith({}), 'a [b] (c)');
    await parquet(folder, 'r1.parquet', 'SELECT 1');
    await parquet(folder, 'r[1].parquet', 'SELECT 2');
    await parquet(folder, "it's 数据.PARQUET", 'SELECT 3');
    assert.deepEqual(
      [await read('r[1].parquet', folder), await read("it's 数据.PARQUET", folder), await read('r?.parquet', folder)],
      [[['2']], [['3']], [['1']]],
    );
    assert.deepEqual(await workbench.sql("FROM read_parquet('r[1].parquet')", { folder }), [['2']]);
  });

  it('starts a path at the SQL file, then at the workspace, and names the table after the file', async () => {
    writeFileSync(path.join(workbench.root, 'both.csv'), 'a\nroot\n');
    writeFileSync(path.join(workbench.root, 'shared.csv'), 'a\nroot\n');
    const folder = folderWith({ 'both.csv': 'a\nbeside\n' });
    assert.deepEqual(await workbench.sql(`SELECT "both".a, shared.a FROM 'both.csv', 'shared.csv'`, { folder }), [
      ['beside', 'root'],
    ]);
  });

  it('lets a view follow its folder, and notices a changed file', async () => {
    const folder = folderWith({ 'n.csv': 'n\n1\n' });
    cpSync(path.join(fixtures, 'spark-output'), path.join(folder, 'd'), { recursive: true });
    await workbench.sql("CREATE VIEW live AS FROM 'd'; CREATE VIEW numbers AS FROM 'n.csv'", { folder });
    await parquet(folder, 'd/k=7/new.parquet', 'SELECT 9::BIGINT AS id');
    assert.deepEqual(await workbench.sql('FROM live ORDER BY id'), [
      ['1', '1'],
      ['2', null],
      ['9', '7'],
    ]);
    writeFileSync(path.join(folder, 'n.csv'), 'n\n1\n1.7\n');
    assert.deepEqual(await read('n.csv', folder), [['1.0'], ['1.7']]);
    await assert.rejects(workbench.sql('FROM numbers'), /no BIGINT.*1\.7/);
  });

  const refusals = {
    'a table format’s folder': [{ 'd/_delta_log/0.json': '{}', 'd/a.parquet': '' }, /Delta Lake/],
    'mixed formats': [{ 'd/a.csv': 'a\n1', 'd/b.json': '{}' }, /more than one format, such as a.csv and b.json/],
    'CSV rows that would be skipped as a title': [{ 'd/a.csv': `a,b\n1,2\n${'3,4,5\n'.repeat(9)}` }, /up to line 2/],
    'another table format’s folder': [{ 'd/.hoodie/x': '', 'd/k=1/a.parquet': '' }, /Hudi/],
    'an empty file': [{ 'd/a.parquet': '' }, /a\.parquet as Parquet: it is empty/],
    'a file that is cut short': [
      { 'd/a.parquet': 'PAR1 and then nothing more' },
      /a\.parquet as Parquet: it is cut short/,
    ],
    'a folder without data': [{ 'd/_SUCCESS': '' }, /holds no Parquet, CSV or JSON/],
  };
  for (const [name, [files, message]] of Object.entries(refusals)) {
    it(`refuses ${name}`, () => assert.rejects(read('d', folderWith(files)), message));
  }

  it('keeps partitions whose values look like temporary files, and refuses a file linked twice', async () => {
    const folder = folderWith({});
    await parquet(folder, 'd/f=b.tmp/a.parquet', 'SELECT 1');
    await parquet(folder, 'd/f=b.tmp/c.parquet.tmp', 'SELECT 2');
    assert.deepEqual(await read('d', folder), [['1', 'b.tmp']]);
    symlinkSync('f=b.tmp', path.join(folder, 'd/latest'));
    await assert.rejects(read('d', folder), /the same file, through a link/);
  });

  it('keeps an empty CSV text apart from NULL, and passes over files without rows', async () => {
    const folder = folderWith({ 'd/1.csv': 'n,s\n"1",""\n"",\n', 'd/2.csv': 'n,s\n', 'd/3.csv': '' });
    assert.deepEqual(await workbench.sql("SELECT * REPLACE (n + 1 AS n) FROM 'd'", { folder }), [
      ['2', ''],
      [null, null],
    ]);
  });

  it('keeps a long JSON number in a key that also has text', async () => {
    const [, [number]] = await typed('a.jsonl', '{"a":1.23456789012345678901}\n{"a":"x"}\n');
    assert.match(number, /1\.23456789012345678901/);
  });

  it('looks past the first rows of a CSV file', async () => {
    assert.deepEqual(await workbench.sql("SELECT count(*), min(qty) FROM 'late-fraction.csv'", { folder: fixtures }), [
      ['30001', '1.7'],
    ]);
    assert.deepEqual(await workbench.sql("SELECT a FROM 'late-quote.csv' WHERE b = 1", { folder: fixtures }), [
      ['x,y'],
    ]);
  });

  it('keeps values that only look like other types', async () => {
    assert.deepEqual(await read('lookalikes.csv'), [
      ['01234', 'NO', '1234567890123456.78'],
      ['99501', 'NO', '0.10'],
    ]);
    assert.deepEqual(await read('ambiguous-dates.csv'), [
      ['1', '01/02/2024'],
      ['2', '03/04/2024'],
    ]);
    assert.deepEqual(await read('spreadsheet.csv'), [
      ['Zoë', '1.50'],
      ['Li', '20.25'],
    ]);
  });

  const columns = [
    [['-1', '9223372036854775807'], 'BIGINT'],
    [['1', '9223372036854775808'], 'DECIMAL(38,0)'],
    [['1e-07', '0.30000000000000004'], 'DOUBLE'],
    [['12E3', '45E1'], 'VARCHAR'],
    [['1,234', '5,678'], 'VARCHAR'],
    [['+49301234', '+49305678'], 'VARCHAR'],
    [['true', 'false'], 'BOOLEAN'],
    [['2024-02-29', '2024-03-01'], 'DATE'],
    [['2024-02-29', '2024-02-30'], 'VARCHAR'],
    [['2024-01-01 10:00:00.123456', '2024-01-01 10:00:00'], 'TIMESTAMP'],
    [['2024-01-01 10:00:00.1234567', '2024-01-01 10:00:00'], 'VARCHAR'],
    [['2024-01-01 10:00:00+00', '2024-01-01 11:00:00+00'], 'TIMESTAMP WITH TIME ZONE'],
    [['#1', '#2'], 'VARCHAR'],
  ];
  for (const [values, type] of columns) {
    it(`reads the CSV values ${values.join(' and ')} as ${type}`, async () => {
      const lines = values.map((value) => `"${value}",x\n`).join('');
      assert.deepEqual(await typed('a.csv', `v,w\n${lines}`), [
        [type, 'VARCHAR'],
        ...values.map((value) => [value, 'x']),
      ]);
    });
  }

  it('reads JSON lines and arrays without rounding numbers or guessing dates', async () => {
    const record =
      '{"n": 1234567890123456.78, "d": "01-02-2024", "code": "12", "in": {"x": [0.12345678901234567890], "on": "01-02-2024"}, "s": "9.00000000000000000001"}';
    for (const contents of [`${record}\n`, `[${record}]`]) {
      const [, row] = await typed('a.json', contents);
      assert.deepEqual(row, [
        '1234567890123456.78',
        '01-02-2024',
        '12',
        "{'x': [0.12345678901234567890], 'on': 01-02-2024}",
        '9.00000000000000000001',
      ]);
    }
    assert.deepEqual(
      await typed('a.jsonl', '{"a": 0.30000000000000004, "b": "2024-01-31"}\n{"a": 1e300, "c": true}\n'),
      [
        ['DOUBLE', 'DATE', 'BOOLEAN'],
        ['0.30000000000000004', '2024-01-31', null],
        ['1e+300', null, 'true'],
      ],
    );
  });
});
