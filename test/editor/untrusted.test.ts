import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { beforeOrSkip } from '../support/availability';
import { builtVsix, openEditor, type Editor } from '../support/editor';
import { folderWith } from '../support/folders';
import { Screen } from './screen';

const FILES = ['copy.transfer.json', 'write.sql'];

describe('an untrusted workspace', () => {
  let editor: Editor;
  let folder: string;

  beforeOrSkip(async () => {
    folder = folderWith({
      'copy.transfer.json': '{ "from": "data.parquet", "to": "written.csv" }',
      'write.sql': "COPY (SELECT 1) TO 'written.csv'",
    });
    editor = await openEditor({ folder, vsix: await builtVsix(), untrusted: true });
    await editor.openFile('write.sql');
  });

  after(() => editor?.close());

  for (const command of [
    'Run File',
    'Transfer Data…',
    'Add Connection…',
    'Create Engine…',
    'Start Engine',
    'Open Engine Dashboard',
  ]) {
    it(`refuses ${command}`, async () => {
      const refusal = new Screen(editor).notification('until you trust this workspace');
      await editor.runCommand(`Lakedeck: ${command}`);
      await refusal.waitFor();
      await editor.runCommand('Notifications: Clear All Notifications');
      await refusal.waitFor({ state: 'hidden' });
      assert.deepEqual(readdirSync(folder), FILES);
    });
  }

  it('shows a transfer file in the visual editor, but neither checks nor runs it', async () => {
    const screen = new Screen(editor);
    await editor.openFile('copy.transfer.json');
    await editor.runCommand('Lakedeck: Open Visual Editor');
    await screen.sheet.getByText('until you trust this workspace').waitFor();
    await screen.sheet.getByRole('button', { name: 'Run', exact: true }).click();
    await screen.notification('until you trust this workspace').waitFor();
    assert.deepEqual(readdirSync(folder), FILES);
  });
});
