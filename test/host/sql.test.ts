import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { eventually } from '../support/eventually';
import { inWorkspace, lakedeck, openFile, writeInWorkspace } from './documents';

const ENDLESS = 'SELECT sum(hash(i)) FROM range(1000000000000) t(i)';

let fileCount = 0;
const openSql = (marked: string): Promise<vscode.TextEditor> => openFile(`query-${++fileCount}.sql`, marked);

function markedErrors({ document }: vscode.TextEditor): string[] {
  return vscode.languages.getDiagnostics(document.uri).map(({ range }) => document.getText(range));
}

function lensesOf({ document }: vscode.TextEditor): Thenable<vscode.CodeLens[]> {
  return vscode.commands.executeCommand('vscode.executeCodeLensProvider', document.uri);
}

describe('running SQL', () => {
  afterEach(() => vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor'));

  // Each statement fails with its own name, which tells which one ran.
  const choices: [title: string, command: string, marked: string, ran: string][] = [
    ['the file from its start', 'runFile', "SELECT error('a'); SELECT ‸error('b')", 'a'],
    ['the statement around the cursor', 'runStatement', "SELECT error('a');\nSELECT ‸error('b');", 'b'],
    ['the statement just ended', 'runStatement', "SELECT error('a');‸\nSELECT error('b');", 'a'],
    ['the statement above an empty line', 'runStatement', "SELECT error('a');\n‸\nSELECT error('b');", 'a'],
    ['the statement after its indentation', 'runStatement', "SELECT error('a');\n‸  SELECT error('b');", 'b'],
    ['the statement below its comment', 'runStatement', "SELECT error('a');\n-- b‸\nSELECT error('b');", 'b'],
    ['the statement below a block comment', 'runStatement', "SELECT error('a');\n/*\n b‸\n*/\nSELECT error('b');", 'b'],
    ['the statement after a comment', 'runStatement', "/* a */ SELECT error('a');‸\nSELECT error('b');", 'a'],
    ['the statement that ends in a comment', 'runStatement', "SELECT error('a')\n-- a‸\n;\nSELECT error('b');", 'a'],
    ['a selected subquery alone', 'runSelection', "SELECT error('a') FROM missing, (‸SELECT error('b')‸)", 'b'],
  ];
  for (const [title, command, marked, ran] of choices) {
    it(`runs ${title}`, async () => {
      await openSql(marked);
      assert.match((await lakedeck(command))?.message ?? '', new RegExp(`: ${ran}$`));
    });
  }

  it('runs the file that a title button names, though another editor is active', async () => {
    const { document } = await openSql("SELECT error('named')");
    const other = writeInWorkspace('other.sql', "SELECT error('active')");
    await vscode.window.showTextDocument(other, { viewColumn: vscode.ViewColumn.Beside });
    assert.match((await lakedeck('runStatement', document.uri))?.message ?? '', /: named$/);
    await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
  });

  it('reads a path beside the SQL file, and stops at the first error', async () => {
    writeInWorkspace('reports/in.csv', 'n\n1\n2\n');
    const [written, skipped] = [inWorkspace('sum.csv'), inWorkspace('skipped.csv')];
    const sql = `COPY (SELECT sum(n) s FROM 'in.csv') TO '${written}'; SELECT nope; COPY (SELECT 1) TO '${skipped}'`;
    await openFile('reports/sum.sql', sql);
    assert.equal((await lakedeck('runFile'))?.status, 'failed');
    assert.equal(readFileSync(written, 'utf8'), 's\n3\n');
    assert.ok(!existsSync(skipped));
  });

  it('keeps temporary tables between the runs of a file, and from other files', async () => {
    const first = await openSql('‸CREATE TEMP TABLE mine AS SELECT 1;\nFROM mine');
    await lakedeck('runStatement');
    first.selection = new vscode.Selection(1, 0, 1, 0);
    assert.equal((await lakedeck('runStatement'))?.status, 'completed');
    await openSql('FROM mine');
    assert.match((await lakedeck('runFile'))?.message ?? '', /mine does not exist/);
  });

  it('marks an error at its place, after non-ASCII text, until the next edit', async () => {
    const editor = await openSql("SELECT 'é😀';\r\n‸SELECT '日本😀', missing FROM range(1)‸");
    await lakedeck('runSelection');
    assert.deepEqual(markedErrors(editor), ['missing']);
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), ' '));
    assert.deepEqual(markedErrors(editor), []);
  });

  it('clears the mark when the file runs again', async () => {
    const editor = await openSql('‸SELECT 1;\nSELECT missing');
    await lakedeck('runFile');
    assert.deepEqual(markedErrors(editor), ['missing']);
    await lakedeck('runStatement');
    assert.deepEqual(markedErrors(editor), []);
  });

  it('refuses a second run of a busy file, and cancels the first', async () => {
    const editor = await openSql(ENDLESS);
    const first = lakedeck('runFile');
    assert.equal(await lakedeck('runFile'), undefined);
    await lakedeck('cancelSql');
    assert.equal((await first)?.status, 'cancelled');
    assert.deepEqual(markedErrors(editor), []);
  });

  it('puts a lens on each statement, which still runs that statement after an edit', async () => {
    const editor = await openSql("SELECT ';';\n\n-- second\nSELECT error('lens');");
    const lenses = await eventually(async () => {
      const found = await lensesOf(editor);
      assert.deepEqual(
        found.map(({ range, command }) => `${range.start.line} ${command?.command}`),
        ['0 lakedeck.runLens', '0 lakedeck.runFile', '3 lakedeck.runLens'],
      );
      return found;
    });
    const args: unknown[] = lenses[2]?.command?.arguments ?? [];
    await editor.edit((edit) => edit.insert(new vscode.Position(2, 0), "SELECT error('inserted above');\n"));
    assert.match((await lakedeck('runLens', ...args))?.message ?? '', /: lens$/);
  });
});
