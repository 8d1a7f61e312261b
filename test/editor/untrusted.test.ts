import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { beforeOrSkip } from '../support/availability';
import { builtVsix, openEditor, type Editor } from '../support/editor';
import { folderWith } from '../support/folders';
import { Screen } from './screen';

describe('an untrusted workspace', () => {
  let editor: Editor;
  let folder: string;

  beforeOrSkip(async () => {
    folder = folderWith({ 'write.sql': "COPY (SELECT 1) TO 'written.csv'" });
    editor = await openEditor({ folder, vsix: await builtVsix(), untrusted: true });
    await editor.openFile('write.sql');
  });

  after(() => editor?.close());

  for (const command of ['Run File', 'Transfer to MySQL…', 'Add Connection…']) {
    it(`refuses ${command}`, async () => {
      const refusal = new Screen(editor).notification('until you trust this workspace');
      await editor.runCommand(`Lakedeck: ${command}`);
      await refusal.waitFor();
      await editor.runCommand('Notifications: Clear All Notifications');
      await refusal.waitFor({ state: 'hidden' });
      assert.deepEqual(readdirSync(folder), ['write.sql']);
    });
  }
});
