import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { findWorkspace, readConfig, saveConnection } from '../../src/core/workspace/config';
import { folderWith } from '../support/folders';

describe('lakedeck.json', () => {
  it('keeps comments when a connection is added and removed', async () => {
    const root = folderWith({
      'lakedeck.json': '\ufeff{\r\n  // Ours\r\n  "connections": { "a": { "url": "mysql://u@h/a" }, },\r\n}',
    });
    await saveConnection(root, 'b', 'mysql://u@h/b');
    await saveConnection(root, 'a', undefined);
    assert.deepEqual((await readConfig(root)).connections, { b: { url: 'mysql://u@h/b' } });
    assert.match(readFileSync(path.join(root, 'lakedeck.json'), 'utf8'), /\/\/ Ours/);
  });

  it('names what is wrong, and leaves a broken file alone', async () => {
    const broken = '{\n "connections": {\n';
    const root = folderWith({ 'lakedeck.json': broken });
    await assert.rejects(saveConnection(root, 'a', 'mysql://u@h/a'), /lakedeck.json, line 3: close brace expected/);
    assert.equal(readFileSync(path.join(root, 'lakedeck.json'), 'utf8'), broken);
    await assert.rejects(
      readConfig(folderWith({ 'lakedeck.json': '{"connections": {"a": {"uri": ""}}}' })),
      /connections\.a\.url/,
    );
  });

  it('marks the workspace for the folders below it', () => {
    const root = folderWith({ 'lakedeck.json': '', 'a/b/c.sql': '' });
    assert.equal(findWorkspace(path.join(root, 'a/b')), root);
  });
});
