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

  async function completions(name: string, text: string): Promise<string[]> {
    const { document, selection } = await openFile(name, text);
    const command = 'vscode.executeCompletionItemProvider';
    const { items } = await vscode.commands.executeCommand<vscode.CompletionList>(
      command,
      document.uri,
      selection.active,
    );
    return items.map(({ label }) => (typeof label === 'string' ? label : label.label));
  }

  it("completes a transfer file's keys and values", async () => {
    const keys = await completions('keys.transfer.json', '{ "from": "a", ‸ }');
    assert.ok(
      ['to', 'table', 'maxRejected'].every((key) => keys.includes(key)),
      keys.join(),
    );
    const modes = await completions('modes.transfer.json', '{ "mode": ‸ }');
    assert.deepEqual(modes.sort(), ['"append"', '"incremental"', '"replace"', '"upsert"']);
  });
});
