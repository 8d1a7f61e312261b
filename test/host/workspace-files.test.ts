import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually } from '../support/eventually';
import { openFile } from './documents';

describe('workspace files', () => {
  const cases: [name: string, text: string, wrong: string][] = [
    ['checked/lakedeck.json', '// ours\n{ "connections": { "shop": { "url": 1 } } }', '1'],
    ['orders.transfer.json', '// ours\n{ "from": "a", "to": "b", "mode": "merge" }', '"merge"'],
  ];
  for (const [name, text, wrong] of cases) {
    it(`checks ${name} against its schema, and allows comments`, async () => {
      const { document } = await openFile(name, text);
      await eventually(() => {
        const marked = vscode.languages.getDiagnostics(document.uri).map(({ range }) => document.getText(range));
        assert.deepEqual(marked, [wrong]);
      });
    });
  }
});
