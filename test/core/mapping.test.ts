import assert from 'node:assert/strict';
import fc from 'fast-check';
import { formatMap, mapFields, parseMap } from '../../src/core/transfer/mapping';

describe('Field mappings', () => {
  const columns = [{ name: 'a' }, { name: 'Unit Price' }];
  const mapped = (map) => mapFields(columns, map).map(({ sql, target }) => [sql, target]);

  it('maps by name without a map', () =>
    assert.deepEqual(mapped(undefined), [
      ['c0', 'a'],
      ['c1', 'Unit Price'],
    ]));
  it('takes spaces, any letter case, a bare name and a last comma', () => {
    assert.deepEqual(mapped(' unit price | price , a,'), [
      ['c1', 'price'],
      ['c0', 'a'],
    ]);
  });

  const refusals = {
    'x|y': /no field "x". Its fields are: a, Unit Price/,
    'a|b|c': /is no mapping/,
    'a|': /is no mapping/,
    'a|x,unit price|X': /Two fields/,
    ',': /names no field/,
  };
  for (const [map, message] of Object.entries(refusals))
    it(`refuses ${map}`, () => assert.throws(() => mapped(map), message));

  it('reads back any names that it writes', () => {
    const name = fc.string({ unit: fc.constantFrom('a', ',', '|', '\\', ' ', '\n', '😀'), minLength: 1 });
    const property = fc.property(fc.array(fc.tuple(name, name)), (pairs) =>
      assert.deepEqual(parseMap(formatMap(pairs)), pairs),
    );
    fc.assert(property, { seed: 4, numRuns: 500 });
  });
});
