import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { contributes } from '../../package.json';
import { inWorkspace } from './documents';

// This file sorts first, so nothing has run yet.
describe('activation', () => {
  before(() => vscode.extensions.getExtension('lakedeck.lakedeck')?.activate());

  it('registers every command that the manifest names', async () => {
    const registered = await vscode.commands.getCommands();
    const named = [...contributes.commands, ...contributes.keybindings, ...Object.values(contributes.menus).flat()];
    assert.deepEqual(
      named.map(({ command }) => command).filter((command) => !registered.includes(command)),
      [],
    );
  });

  it('writes nothing into the workspace', () => {
    assert.ok(!existsSync(inWorkspace('.lakedeck')), 'A cluster or a run would have made the state folder.');
  });
});
