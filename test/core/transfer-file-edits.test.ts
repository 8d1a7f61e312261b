import assert from 'node:assert/strict';
import { allowLoss, mapField, setKey } from '../../src/editor/transfer-file/changes';
import { readDraft } from '../../src/editor/transfer-file/draft';
import { setInJson } from '../../src/core/workspace/json-edits';
import { mappingRows } from '../../src/editor/transfer-file/mapping-rows';

describe("the visual editor's edits", () => {
  const columns = ['a', 'b,c'].map((name) => ({ name, type: 'INTEGER' }));

  const removals = [
    ['{\n  "a": 1, // one\n  "b": 2\n}', '{\n  "a": 1 // one\n}'],
    ['{\n  // two\n  "b": [2],\n  // three\n  "c": 3\n}', '{\n  // two\n  // three\n  "c": 3\n}'],
    ['{\r\n  "a": 1,\r\n  "b": 2,\r\n}', '{\r\n  "a": 1,\r\n}'],
    ['{"b": 2 /* , */ }', '{ /* , */ }'],
    ['{ "a": 1 }', '{ "a": 1 }'],
  ];
  for (const [before, after] of removals) {
    it(`removes b from ${JSON.stringify(before)}, and no comment`, () => {
      assert.equal(setInJson(before, ['b'], undefined, { insertSpaces: true, tabSize: 2 }), after);
    });
  }

  it('writes a map only while it differs from matching by name', () => {
    const link = { source: 'a', target: 'a' };
    assert.deepEqual(mapField({}, columns, link, 'x'), [[['map'], 'a|x,b\\,c|b\\,c']]);
    assert.deepEqual(mapField({ map: 'b\\,c' }, columns, { source: 'a' }, 'a'), [[['map'], undefined]]);
  });

  it('does not let the last field go, since an empty map loads them all', () => {
    assert.throws(() => mapField({ map: 'a' }, columns, { source: 'a', target: 'a' }, ''), /at least one field/);
  });

  it('drops the losses of a column that is no longer filled', () => {
    const changes = mapField({ allow: { A: 'cut' } }, columns, { source: 'a', target: 'a' }, '');
    assert.deepEqual(changes.at(-1), [['allow']]);
  });

  it("changes a column's losses under the spelling that the file has", () => {
    assert.deepEqual(allowLoss({ allow: { A: 'cut' } }, 'a', 'null', true), [
      [
        ['allow', 'A'],
        ['cut', 'null'],
      ],
    ]);
    assert.deepEqual(allowLoss({ allow: { a: 'cut', b: 'cut' } }, 'a', 'cut', false), [[['allow', 'a']]]);
  });

  it('takes only a whole number of rows to reject', () => {
    assert.deepEqual(setKey('maxRejected', ' 12 '), [[['maxRejected'], 12]]);
    assert.throws(() => setKey('maxRejected', '1.5'), /whole number/);
  });

  it('shows a field that fills two columns, one that is left out, and one that the source lacks', () => {
    const rows = mappingRows({ map: 'gone|z,A|x,a|y' }, { source: { columns, files: 1, rows: 1 } });
    assert.deepEqual(
      rows.map(({ source, sourceType, target }) => [source, sourceType, target]),
      [
        ['a', 'INTEGER', 'x'],
        ['a', 'INTEGER', 'y'],
        ['b,c', 'INTEGER', undefined],
        ['gone', undefined, 'z'],
      ],
    );
  });

  it('has a form for any JSON object, and for nothing else', () => {
    const texts = ['', '{ "from": "a", "to": "b", "mode": "merge" }', '[]', '7', '{ "from": '];
    const drafts = texts.map((text) => readDraft(text, 'x'));
    assert.deepEqual(
      drafts.map(({ form }) => form?.mode),
      ['append', 'merge', undefined, undefined, undefined],
    );
    assert.ok(drafts.every(({ spec, problem }) => !spec && problem));
  });
});
