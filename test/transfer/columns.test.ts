import assert from 'node:assert/strict';
import { describeOnServers } from '../support/mysql';
import { assertMentions, itOnBothPaths, useValueRig, WRITE_PATHS } from './value-rig';

describeOnServers('Columns that the server has a say in', (server) => {
  const rig = useValueRig(server);

  itOnBothPaths(server, 'keeps a 0 in an AUTO_INCREMENT column, and refuses a NULL there', async () => {
    await rig.table('id INT AUTO_INCREMENT PRIMARY KEY');
    assertMentions(await rig.refusal(await rig.parquet('SELECT NULL::INTEGER AS id')), 'NULL in', 'number the rows');
    await rig.load(await rig.parquet('SELECT unnest([5, 0, -1]) AS id'));
    assert.deepEqual(await rig.values('SELECT id FROM t ORDER BY id'), ['-1', '0', '5']);
  });

  itOnBothPaths(server, 'fills an invisible column, and leaves generated and unmapped ones to the server', async () => {
    await rig.table("a INT, hidden INT INVISIBLE, twice INT AS (a * 2), note CHAR(4) NOT NULL DEFAULT 'kept'");
    const source = await rig.parquet('SELECT 1 AS a, 7 AS hidden, 9 AS twice');
    assertMentions(await rig.refusal(source), 'computes column twice', '--map');
    await rig.load(source, { map: 'A,hidden|HIDDEN' });
    assert.deepEqual(await rig.query('SELECT a, hidden, twice, note FROM t'), [['1', '7', '2', 'kept']]);
  });

  itOnBothPaths(server, 'rolls back for a row that a constraint refuses or a generated column can’t hold', async () => {
    const source = await rig.parquet('SELECT unnest([1, 100]) AS a');
    await rig.table('a INT, CONSTRAINT small CHECK (a < 10)');
    assertMentions(await rig.refusal(source), 'small', '.parquet, rows 1 to 2', 'No row was written');
    await rig.table('a INT, twice TINYINT AS (a * 2) STORED');
    assertMentions(await rig.refusal(source), 'twice');
  });

  it('names what is wrong with a mapping', async () => {
    await rig.table('a INT, needed INT NOT NULL, shape POINT');
    const source = await rig.parquet('SELECT 1 AS a, 2 AS b');
    for (const [spec, ...words] of [
      [{}, 'no column "b"', '--evolve'],
      [{ map: 'x|a' }, 'no field "x"', 'a, b'],
      [{ map: 'a|a,b|A' }, 'Two fields'],
      [{ map: 'a|b|c' }, 'no mapping'],
      [{ map: 'a' }, 'needed', 'has no default'],
      [{ map: 'a|shape,b|needed' }, 'shape is a point'],
      [{ map: 'b|needed', allow: { a: 'cut' } }, 'allow names "a"'],
      [{ map: 'b|needed', key: 'a' }, 'key names "a"'],
    ] as const)
      assertMentions(await rig.refusal(source, spec), ...words);
  });

  describe('with a small max_allowed_packet', () => {
    const withSmallPacket = (path: object, test: () => Promise<void>) =>
      server.withGlobals({ max_allowed_packet: 65_536, ...path }, test);
    const longRows = (length: number, count: number) =>
      rig.parquet(`SELECT repeat('é', if(i = 1, ${length}, 100)) AS s, encode(s) AS b FROM range(${count}) AS r(i)`);
    const sizes = () => rig.query('SELECT COUNT(*), MAX(CHAR_LENGTH(s)), MAX(LENGTH(b)) FROM t');

    it('sends many rows in small statements, and refuses a row that fits none', () =>
      withSmallPacket(WRITE_PATHS.INSERT, async () => {
        await rig.table();
        assertMentions(await rig.refusal(await longRows(12_000, 3)), /row 2 is too large.*max_allowed_packet/);
        await rig.load(await longRows(10_000, 2000));
        assert.deepEqual(await sizes(), [['2000', '10000', '20000']]);
      }));

    it('streams a row that is larger', () =>
      withSmallPacket(WRITE_PATHS['LOAD DATA'], async () => {
        await rig.table();
        await rig.load(await longRows(100_000, 3));
        assert.deepEqual(await sizes(), [['3', '100000', '200000']]);
      }));
  });
});
