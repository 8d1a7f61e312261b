import fc from 'fast-check';
import assert from 'node:assert/strict';
import { sizeColumns } from '../../src/core/transfer/mysql/widths';

const texts = (lengths: number[]) =>
  lengths.map((longest, place) => ({ name: `v${place}`, type: 'LONGTEXT', longest }));
const typesOf = (...args: Parameters<typeof sizeColumns>) => [...sizeColumns(...args).values()];
const widthOf = (type: string) => Number(/\d+/.exec(type)?.[0] ?? 0);
const bytesOf = (types: string[]) => types.reduce((sum, type) => sum + 4 * widthOf(type), 0);

describe('The widths of new columns', () => {
  it('leave room for values four times as long', () => {
    const expected = ['VARCHAR(768)', 'VARCHAR(768)', 'VARCHAR(1024)', 'VARCHAR(8192)', 'LONGTEXT', 'LONGTEXT'];
    assert.deepEqual(typesOf(texts([0, 192, 193, 2048, 2049, Infinity]), []), expected);
  });

  it('shrink where many columns share a row, and then the last become LONGTEXT', () => {
    assert.deepEqual(new Set(typesOf(texts(Array(30).fill(5)), [])), new Set(['VARCHAR(255)']));
    const types = typesOf(texts(Array(100).fill(5)), []);
    assert.deepEqual([types[0], types[99]], ['VARCHAR(255)', 'LONGTEXT']);
  });

  it('count the columns that the table has, in the row and in an index', () => {
    const beside = (type: string, indexes: string[][]) => typesOf([{ name: 'old', type }, ...texts([5])], indexes);
    assert.deepEqual(beside('varchar(16300)', []), ['varchar(16300)', 'LONGTEXT']);
    assert.deepEqual(beside('varchar(700)', [['old', 'v0']]), ['varchar(700)', 'VARCHAR(68)']);
  });

  it('hold every value, within the limits on a row and on an index', () => {
    const keys = fc.array(fc.nat(190), { maxLength: 4 });
    const others = fc.array(fc.oneof(fc.nat(60), fc.nat(5000)), { maxLength: 200, size: 'max' });
    const property = fc.property(keys, others, (keyLengths, otherLengths) => {
      const columns = texts([...keyLengths, ...otherLengths]);
      const types = typesOf(columns, [columns.slice(0, keyLengths.length).map(({ name }) => name)]);
      types.forEach((type, place) => {
        const isKey = place < keyLengths.length;
        assert.ok(type === 'LONGTEXT' ? !isKey : widthOf(type) >= columns[place].longest * (isKey ? 1 : 4));
      });
      assert.ok(bytesOf(types) + 12 * types.length <= 65_535);
      assert.ok(bytesOf(types.slice(0, keyLengths.length)) <= 3072);
    });
    fc.assert(property, { seed: 1 });
  });
});
