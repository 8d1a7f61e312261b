import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { tempFolder } from '../support/folders';
import { fixtures, useWorkbench } from '../support/workbench';

const fixture = (name) => path.join(fixtures, name);

describe('Transfers to files', () => {
  const workbench = useWorkbench();
  let folder;
  beforeEach(() => (folder = tempFolder('target')));
  const transfer = (spec, options) => workbench.transfer(spec, { folder, ...options });
  const completes = async (spec) => {
    const { status, message } = await transfer({ verify: true, ...spec });
    assert.equal(status, 'completed', message);
    assert.match(message, /Verified/);
  };
  const read = (from) => workbench.sql(`FROM '${from}' ORDER BY ALL`, { folder });

  for (const to of ['out.parquet', 'deep/out', 'out.csv', 'out.jsonl']) {
    it(`writes ${to}, and verifies it`, async () => {
      for (const name of ['awkward-text', 'binary', 'nested', 'odd-names', 'eight-types'])
        await completes({ from: fixture(`${name}.parquet`), to, mode: 'replace' });
      if (!/csv|json/.test(to)) assert.deepEqual(await read(to), await read(fixture('eight-types.parquet')));
      assert.deepEqual(readdirSync(folder), [to.split('/')[0]]);
    });
  }

  it('writes exact text under the mapped names', async () => {
    const spec = { from: fixture('eight-types.parquet'), map: 'l|big,s,amount' };
    await completes({ ...spec, to: 'a.csv' });
    await completes({ ...spec, to: 'a.jsonl' });
    assert.equal(
      readFileSync(path.join(folder, 'a.csv'), 'utf8'),
      'big,s,amount\n9007199254740993,Zoë 数据,1234567890123456789012345678.0123456789\n-9223372036854775808,"",-0.0000000001\n,,\n',
    );
    assert.equal(
      readFileSync(path.join(folder, 'a.jsonl'), 'utf8').split('\n')[0],
      '{"big":9007199254740993,"s":"Zoë 数据","amount":1234567890123456789012345678.0123456789}',
    );
  });

  it('partitions a folder, whatever the values', async () => {
    await workbench.sql(
      `COPY (FROM (VALUES (1, 'a/b'), (2, NULL), (3, 'NULL'), (4, 'é ='), (5, ''), (6, '..')) t(id, k)) TO 'in.parquet'`,
      { folder },
    );
    await completes({ from: 'in.parquet', to: './out', partitionBy: 'k' });
    assert.equal(readdirSync(path.join(folder, 'out')).length, 6);
    assert.deepEqual(await read('./out'), await read('in.parquet'));
  });

  it('writes an empty source as an empty table', async () => {
    await workbench.sql("COPY (SELECT 1 AS a, 2 AS k LIMIT 0) TO 'in.parquet'", { folder });
    await completes({ from: 'in.parquet', to: './out', partitionBy: 'k' });
    assert.deepEqual(await read('./out'), []);
  });

  it('replaces nothing unless asked, and never a folder of other things', async () => {
    writeFileSync(path.join(folder, 'a.csv'), 'mine');
    assert.match((await transfer({ from: fixture('abc.parquet'), to: 'a.csv' })).message, /exists. Use --mode replace/);
    assert.match(
      (await transfer({ from: fixture('abc.parquet'), to: './', mode: 'replace' })).message,
      /holds more than Parquet, such as a.csv/,
    );
    assert.equal(readFileSync(path.join(folder, 'a.csv'), 'utf8'), 'mine');
  });

  it('keeps the old file, and leaves no other, when the write fails or is a dry run', async () => {
    writeFileSync(path.join(folder, 'a.csv'), 'mine');
    assert.equal(
      (await transfer({ from: fixture('decimal50.parquet'), to: 'a.csv', mode: 'replace' })).status,
      'failed',
    );
    assert.match(
      (await transfer({ from: fixture('abc.parquet'), to: 'b.csv' }, { dryRun: true })).message,
      /1 row to load/,
    );
    assert.deepEqual([readdirSync(folder), readFileSync(path.join(folder, 'a.csv'), 'utf8')], [['a.csv'], 'mine']);
  });

  it('puts back a folder that a killed replace had moved aside', async () => {
    const aside = path.join(folder, `.out.lakedeck-old@${2 ** 30}@${hostname()}@1`);
    mkdirSync(aside);
    writeFileSync(path.join(aside, 'old.parquet'), '');
    assert.match((await transfer({ from: fixture('abc.parquet'), to: './out' })).message, /exists/);
    assert.ok(existsSync(path.join(folder, 'out/old.parquet')));
  });

  it('refuses an unknown bare name and an unknown extension', async () => {
    assert.match((await transfer({ from: fixture('abc.parquet'), to: 'shop' })).message, /no connection "shop"/);
    assert.match((await transfer({ from: fixture('abc.parquet'), to: 'a.xml' })).message, /not \.xml/);
  });
});

describe('Transfers to the warehouse', () => {
  const workbench = useWorkbench();
  const load = async (table, from, more = {}, options = {}) =>
    (await workbench.transfer({ from, to: 'warehouse', table, ...more }, options)).message;
  const rows = (table) => workbench.sql(`FROM ${table} ORDER BY ALL`);
  const twoRows = fixture('two-rows.parquet');

  it('creates a table, loads a source once, and again when asked or emptied', async () => {
    assert.match(await load('t1', twoRows, { verify: true }), /Loaded 2 rows[^]*Verified/);
    assert.match(await load('T1', twoRows), /already loaded/);
    await load('t1', twoRows, {}, { again: true });
    assert.equal((await rows('t1')).length, 4);
    await workbench.sql('DELETE FROM t1');
    await load('t1', twoRows);
    assert.deepEqual(await rows('t1'), [
      ['1', 'new'],
      ['2', 'new'],
    ]);
    await workbench.sql('DELETE FROM t1 WHERE id = 1');
    assert.match(await load('t1', twoRows), /1 of those 2 rows are no longer there/);
  });

  it('loads a source once when two runs race', async () => {
    await workbench.sql('CREATE TABLE raced (id BIGINT, v TEXT)');
    const messages = await Promise.all([load('raced', twoRows), load('raced', twoRows)]);
    assert.equal((await rows('raced')).length, 2, messages.join('\n'));
    assert.match(messages.join('\n'), /already loaded/);
    await Promise.all(
      ['two-rows', 'abc'].map((name) =>
        load('pair', fixture(`${name}.parquet`), { map: name === 'abc' ? 'a|id,b|v' : undefined }),
      ),
    );
    assert.equal((await rows('pair')).length, 3);
  });

  it('upserts, replaces, and keeps the old rows when a load fails', async () => {
    await workbench.sql(
      "CREATE TABLE t2 (id INT PRIMARY KEY, v TEXT, note TEXT DEFAULT '-'); INSERT INTO t2 VALUES (1, 'old', 'kept'), (9, 'old', 'x')",
    );
    assert.match(await load('t2', twoRows), /duplicate key/i);
    await load('t2', twoRows, { mode: 'upsert' });
    assert.deepEqual(await rows('t2'), [
      ['1', 'new', 'kept'],
      ['2', 'new', '-'],
      ['9', 'old', 'x'],
    ]);
    await load('t2', twoRows, { mode: 'replace' });
    assert.deepEqual(await rows('t2'), [
      ['1', 'new', '-'],
      ['2', 'new', '-'],
    ]);
  });

  it('loads only new files, and adds and widens columns only when asked', async () => {
    mkdirSync(path.join(workbench.root, 'in'));
    await workbench.sql("COPY (SELECT 1 AS id, 1 AS v) TO 'in/1.parquet'");
    await load('t3', 'in', { mode: 'incremental' });
    await workbench.sql("COPY (SELECT 2 AS id, 2.5::DOUBLE AS v, 'x' AS extra) TO 'in/2.parquet'");
    assert.match(await load('t3', 'in', { mode: 'incremental' }), /no column "extra"/);
    assert.match(await load('t3', 'in', { mode: 'incremental', evolve: true }), /Loaded 1 row/);
    assert.deepEqual(await rows('t3'), [
      ['1', '1.0', null],
      ['2', '2.5', 'x'],
    ]);
  });

  it('goes on incrementally after every loaded row was edited', async () => {
    mkdirSync(path.join(workbench.root, 'edited'));
    await workbench.sql("COPY (SELECT 1 AS id, 'new' AS v) TO 'edited/1.parquet'");
    await load('t5', 'edited', { mode: 'incremental', key: 'id' });
    await workbench.sql("UPDATE t5 SET v = 'done'; COPY (SELECT 2 AS id, 'new' AS v) TO 'edited/2.parquet'");
    assert.match(await load('t5', 'edited', { mode: 'incremental' }), /Loaded 1 row/);
    assert.deepEqual(await rows('t5'), [
      ['1', 'done'],
      ['2', 'new'],
    ]);
  });

  it('refuses a value that its column would change', async () => {
    await workbench.sql('CREATE TABLE t4 (id INT, price DECIMAL(5,2))');
    assert.match(
      await load('t4', fixture('decimal-would-round.parquet')),
      /price \(DECIMAL\(5,2\)\) would change 1\.239 in decimal-would-round.parquet, row \d/,
    );
    assert.deepEqual(await rows('t4'), []);
  });
});
