import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { lakedeck } from '../support/cli';
import { folderWith } from '../support/folders';
import { describeOnServer } from '../support/mysql';
import { fixtures } from '../support/workbench';

const abc = path.join(fixtures, 'abc.parquet');

describe('lakedeck transfer, called wrongly', () => {
  const calls = {
    '--from a': /give --from and --to/,
    '--from a --to mysql://u@127.0.0.1/d': /--table/,
    '--from a --to warehouse': /--table/,
    '--from a --to b.csv --map a|b|c': /no mapping/,
    '--from a --to b.csv --mode merge': /Allowed choices/,
    '--from a --to b.csv --conf spark.task.maxFailures=0': /from 1 up/,
    '--from a --to b.csv --conf spark.sql.files.maxPartitionBytes=big': /expected a size/,
    '--from a --to b.csv --conf typo=1': /typo/,
    '--from a --to b.csv --allow a=drop': /allow/,
    '--from a --to b.csv --max-rejected many': /maxRejected/,
  };
  for (const [args, message] of Object.entries(calls)) {
    it(args, async () => {
      const { code, stderr } = await lakedeck(['transfer', ...args.split(' ')]);
      assert.equal(code, 2);
      assert.match(stderr, message);
    });
  }
});

describe('lakedeck transfer, with a database’s address in another form', () => {
  const calls = [
    ['--to', 'mysql+pymysql://a:SECRET@127.0.0.1:1/shop'],
    ['--to', 'jdbc:mysql://127.0.0.1:1/shop?user=a&password=SECRET'],
    ['--to', 'a:SECRET@127.0.0.1/shop'],
    ['--to', 'localhost:3306/shop'],
    ['--from', 'mysql://a:SECRET@127.0.0.1:1/shop'],
  ];
  for (const args of calls) {
    it(`refuses ${args.join(' ')}, and keeps no password`, async () => {
      const cwd = folderWith({ 'a.transfer.json': JSON.stringify({ from: abc, to: 'warehouse', table: 't' }) });
      const { code, stderr } = await lakedeck(['transfer', 'a.transfer.json', ...args, '--events', 'e.jsonl'], { cwd });
      assert.deepEqual([code, readdirSync(cwd)], [1, ['.lakedeck', 'a.transfer.json', 'e.jsonl']]);
      assert.doesNotMatch(stderr + readFileSync(path.join(cwd, 'e.jsonl'), 'utf8'), /SECRET/);
    });
  }
});

describeOnServer('mysql', 'lakedeck transfer', (server) => {
  let database, url, password;
  beforeEach(async () => {
    database = await server.freshDatabase();
    ({ password } = await server.started());
    url = database.url.replace(`:${password}`, '');
  });

  it('takes LAKEDECK_PASSWORD for a typed URL, and never for one from a file', async () => {
    const cwd = folderWith({
      'a.transfer.json': JSON.stringify({ from: abc, to: url, table: 't' }),
      'lakedeck.json': JSON.stringify({ connections: { shop: { url } } }),
    });
    const run = (...args) =>
      lakedeck(['transfer', 'a.transfer.json', ...args], { cwd, env: { LAKEDECK_PASSWORD: password } });
    assert.match((await run()).stderr, /Access denied.*serves only a URL typed after --to/);
    assert.match((await run('--to', 'shop')).stderr, /Set LAKEDECK_CONNECTION_SHOP/);
    assert.match((await run('--to', url)).stderr, /^Loaded 1 row into t/);
  });

  it('runs a file with comments, from its own folder, through a named connection', async () => {
    const spec = '{\n // Nightly\n "from": "abc.parquet", "to": "my-shop", "table": "t", "map": "a|a1",\n}';
    const cwd = folderWith({ 'jobs/a.transfer.json': spec, 'jobs/abc.parquet': readFileSync(abc) });
    const { code, stdout, stderr } = await lakedeck(['transfer', 'jobs/a.transfer.json'], {
      cwd,
      env: { LAKEDECK_CONNECTION_MY_SHOP: database.url },
    });
    assert.deepEqual([code, stdout], [0, ''], stderr);
    assert.deepEqual(await database.query('SELECT a1 FROM t'), [['1']]);
  });

  it('refuses an unknown field before it creates anything', async () => {
    const { code, stderr } = await lakedeck([
      'transfer',
      '--from',
      abc,
      '--to',
      database.url,
      '--table',
      't',
      '--map',
      'a|a1,z|z1',
    ]);
    assert.deepEqual([code, stderr], [1, 'The source has no field "z". Its fields are: a, b, c.\n']);
    assert.deepEqual(await database.query('SHOW TABLES'), []);
  });

  it('runs partitions as concurrent tasks, and logs their progress', async () => {
    const cwd = folderWith({});
    await lakedeck(
      ['sql', '-e', "COPY (SELECT i, md5(i::TEXT) AS s FROM range(40960) t(i)) TO 'in.parquet' (ROW_GROUP_SIZE 10240)"],
      { cwd },
    );
    const args = [
      '--from',
      '*.parquet',
      '--to',
      database.url,
      '--table',
      't',
      '--conf',
      'spark.sql.files.maxPartitionBytes=500k',
      '--events',
      'e.jsonl',
    ];
    assert.equal((await lakedeck(['transfer', ...args], { cwd })).code, 0);
    const events = readFileSync(path.join(cwd, 'e.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ stage }) => stage === 'load');
    const statuses = events.flatMap(({ status }) => (status && status !== 'queued' ? status : []));
    assert.deepEqual([statuses.slice(0, 2), statuses.length], [['running', 'running'], 8]);
    assert.equal(events.findLast(({ type }) => type === 'progress').rows, 10_240);
    assert.deepEqual(await database.query('SELECT COUNT(DISTINCT i), COUNT(*) FROM t'), [['40960', '40960']]);
  });
});
