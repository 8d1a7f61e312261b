import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { lakedeck, spawnLakedeck } from '../support/cli';
import { eventually } from '../support/eventually';
import { folderWith } from '../support/folders';

const ENDLESS = 'SELECT max(hash(i)) FROM range(1000000000000) t(i)';
const readEvents = (cwd) =>
  readFileSync(path.join(cwd, 'events.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('lakedeck sql', () => {
  const values = `SELECT 9007199254740993 AS id, '' AS empty, NULL AS nothing, TIMESTAMP '2020-01-01 00:00:00.000001' AS ts, e'a,"b"\\n\\x1b' AS s`;
  const formats = {
    csv: 'id,empty,nothing,ts,s\n9007199254740993,"",,2020-01-01 00:00:00.000001,"a,""b""\n\x1b"\n',
    jsonl:
      '{"id":9007199254740993,"empty":"","nothing":null,"ts":"2020-01-01 00:00:00.000001","s":"a,\\"b\\"\\n\\u001B"}\n',
  };
  for (const [format, expected] of Object.entries(formats)) {
    it(`prints exact ${format}, and nothing else`, async () => {
      const { code, stdout, stderr } = await lakedeck(['sql', '-e', values, '--format', format], {
        env: { TZ: 'Asia/Tokyo' },
      });
      assert.deepEqual([code, stdout, stderr], [0, expected, '']);
    });
  }

  it('prints a table in which control characters are text', async () => {
    const { stdout } = await lakedeck([
      'sql',
      '-e',
      `FROM (VALUES (1, '数据', NULL), (20, e'\\x1b[0m', 'NULL')) t(n, a, b)`,
    ]);
    const lines = [
      '      n  a          b',
      'INTEGER  VARCHAR    VARCHAR',
      '───────  ─────────  ───────',
      '      1  数据       NULL',
      '     20  \\u001b[0m  "NULL"',
      '',
    ];
    assert.deepEqual(stdout.split('\n'), lines);
  });

  it('runs files in order, stops at an error, and says where it is', async () => {
    const cwd = folderWith({
      'q/a.sql': "\ufeffCREATE TABLE t AS FROM 'in.csv';\r\nFROM t;\r\nSELECT 'é', nope FROM t; SELECT 2",
      'q/in.csv': 'n\n7\n',
      'b.sql': 'DROP TABLE t',
    });
    const { code, stdout, stderr } = await lakedeck(['sql', 'q/a.sql', 'b.sql', '--format', 'csv'], { cwd });
    assert.deepEqual([code, stdout], [1, 'n\n7\n']);
    assert.match(stderr, /^q\/a\.sql:3:13: Binder Error: Referenced column "nope"/);
    assert.equal((await lakedeck(['sql', '-', '--format', 'csv'], { cwd, input: 'FROM t' })).stdout, 'n\n7\n');
    assert.equal(readFileSync(path.join(cwd, '.lakedeck/.gitignore'), 'utf8'), '*\n');
  });

  it('queues files together with --parallel, and writes the events', async () => {
    const cwd = folderWith({ 'a.sql': 'SELECT 1 AS a', 'b.sql': 'SELECT 2 AS b' });
    const { stdout } = await lakedeck(
      ['sql', 'a.sql', 'b.sql', '--parallel', '--format', 'jsonl', '--events', 'events.jsonl'],
      { cwd },
    );
    assert.deepEqual(stdout.trim().split('\n').sort(), ['{"a":1}', '{"b":2}']);
    const statuses = (type) =>
      readEvents(cwd)
        .filter((event) => event.type === type)
        .map(({ status }) => status);
    assert.deepEqual(statuses('cluster'), ['starting', 'running', 'suspending', 'suspended']);
    assert.deepEqual(statuses('task'), ['queued', 'queued', 'running', 'running', 'completed', 'completed']);
  });

  it('lets several commands start in one new workspace at once', async () => {
    const cwd = folderWith({});
    const runs = await Promise.all(
      [1, 2, 3, 4].map((n) => lakedeck(['sql', '-e', `CREATE TABLE t${n} AS SELECT ${n}`], { cwd })),
    );
    assert.deepEqual(
      runs.map(({ code }) => code),
      [0, 0, 0, 0],
    );
    assert.equal(
      (await lakedeck(['sql', '-e', 'SHOW TABLES', '--format', 'csv'], { cwd })).stdout,
      'name\nt1\nt2\nt3\nt4\n',
    );
  });

  it('runs no further file after Ctrl+C, even while it only prints', async () => {
    const cwd = folderWith({});
    const { child, finished } = spawnLakedeck(['sql', '-e', 'FROM range(2000000)', '-e', 'CREATE TABLE t (a INT)'], {
      cwd,
    });
    child.stdout.once('data', () => child.kill('SIGINT'));
    assert.equal((await finished).code, 1);
    assert.equal((await lakedeck(['sql', '-e', 'SHOW TABLES', '--format', 'csv'], { cwd })).stdout, 'name\n');
  });

  it('says that a transaction left open is rolled back', async () => {
    const cwd = folderWith({});
    const { code, stderr } = await lakedeck(['sql', '-e', 'BEGIN; CREATE TABLE t (a INT)'], { cwd });
    assert.equal(code, 1);
    assert.match(stderr, /rolled back/);
  });

  const wrong = [
    [[], 2, /Usage/],
    [['sql'], 2, /name a SQL file/],
    [['sql', '-e', '1', '--format', 'xml'], 2, /Allowed choices/],
    [['sql', 'absent.sql'], 1, /^There is no file absent.sql.\n$/],
    [['sql', '-e', 'SELECT 1', '--engine', 'big'], 1, /^There is no engine "big"/],
  ];
  for (const [args, expected, message] of wrong) {
    it(`exits ${expected} for: lakedeck ${args.join(' ')}`, async () => {
      const { code, stderr } = await lakedeck(args);
      assert.equal(code, expected);
      assert.match(stderr, message);
    });
  }

  for (const signal of ['SIGINT', 'SIGKILL']) {
    it(`leaves no process and no temporary file after ${signal}`, async () => {
      const cwd = folderWith({});
      const { child, finished } = spawnLakedeck(['sql', '-e', ENDLESS, '--events', 'events.jsonl'], { cwd });
      await eventually(() =>
        assert.ok(readEvents(cwd).some(({ type, status }) => type === 'task' && status === 'running')),
      );
      const { pid } = readEvents(cwd).find(({ type }) => type === 'cluster');
      child.kill(signal);
      const { code, stderr } = await finished;
      if (signal === 'SIGINT') assert.deepEqual([code, stderr], [1, 'Cancelled.\n']);
      // Without an init that reaps it, an ended orphan stays listed as a zombie.
      const isZombie = () => existsSync(`/proc/${pid}`) && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
      await eventually(() => isZombie() || assert.throws(() => process.kill(pid, 0)));
      assert.deepEqual(readdirSync(path.join(cwd, '.lakedeck/scratch')), []);
    });
  }
});
