import assert from 'node:assert/strict';
import { beforeOrSkip } from '../support/availability';
import { builtVsix, openEditor, type Editor } from '../support/editor';
import { eventually } from '../support/eventually';
import { folderWith } from '../support/folders';
import { Screen, showsText } from './screen';

const REPORT = `SELECT * FROM 'people.csv';
CREATE TEMP TABLE t AS FROM range(3);
SELECT 9007199254740993 AS id, 12345678901234567890.12345 AS amount,
  '2020-01-01 00:00:00.000001'::TIMESTAMP AS seen;`;

describe('running SQL in the installed extension', () => {
  let editor: Editor;
  let screen: Screen;
  let pageErrors: string[];
  const tabs = () => screen.results.getByRole('tab');

  beforeOrSkip(async () => {
    const folder = folderWith({ 'report.sql': REPORT, 'people.csv': 'name,age\nAda,36\nAlan,41\n' });
    editor = await openEditor({ folder, vsix: await builtVsix() });
    screen = new Screen(editor);
    pageErrors = screen.watchPageErrors();
    await editor.openFile('report.sql');
    // The editor drops its pending request for lenses when it loses the focus.
    await screen.lens('Run').waitFor();
    await editor.runCommand('View: Show Lakedeck');
  });

  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot(`failed ${this.currentTest.title}`);
  });

  after(() => editor?.close());

  it('starts the engine on first use, and shows a tab per statement with types and exact values', async () => {
    await screen.treeItem('starts on first use').waitFor();
    await screen.page.locator('.editor-actions').getByRole('button', { name: 'Run File' }).click();
    await showsText(screen.cell(0, 0), '9007199254740993');
    await showsText(screen.cell(0, 1), '12345678901234567890.12345');
    await showsText(screen.cell(0, 2), '2020-01-01 00:00:00.000001');
    const types = await screen.results.locator('.column-type').allTextContents();
    assert.deepEqual(types, ['BIGINT', 'DECIMAL(25,5)', 'TIMESTAMP']);
    await screen.summaryMatches(/^1 row · [\d.]+ m?s$/);
    assert.equal(await tabs().count(), 3);
    await screen.treeItem(/public-1.*Running/).waitFor();
    await editor.screenshot('results');
  });

  it('moves between tabs by mouse and keyboard', async () => {
    await tabs().first().click();
    await showsText(screen.cell(1, 0), 'Alan');
    await screen.page.keyboard.press('ArrowRight');
    await screen.results.locator('.message', { hasText: 'Done' }).waitFor();
  });

  it('runs one statement from its lens, and from the keyboard', async () => {
    await screen.page.locator('.codelens-decoration a', { hasText: /Run$/ }).first().click();
    await showsText(screen.cell(0, 0), 'Ada');
    assert.equal(await tabs().count(), 1);
    await screen.page.locator('.view-line', { hasText: 'amount' }).click();
    await screen.page.keyboard.press('ControlOrMeta+Enter');
    await showsText(screen.cell(0, 0), '9007199254740993');
  });

  it('tells apart values that would look alike, and shows markup as text', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    await screen.runSql(`FROM (VALUES (NULL), ('NULL'), (''), (' a b '), (e'a\\nb\\tc'), ('a' || chr(8203)),
      ('${markup}')) t("<b>name</b>")`);
    await showsText(screen.cell(6, 0), markup);
    const shown = await Promise.all([0, 1, 2, 3, 4, 5].map((row) => screen.cell(row, 0).textContent()));
    assert.deepEqual(shown, ['NULL', 'NULL', '∅', '·a b·', 'a↵b→c', 'a‹200B›']);
    assert.equal(await screen.results.locator('.grid .null').count(), 1);
    assert.equal(await screen.cell(0, 0).locator('.null').count(), 1);
    await showsText(screen.results.locator('.column-name'), '<b>name</b>');
    assert.equal(await screen.results.locator('body').locator('img, b').count(), 0);
    await editor.screenshot('results-odd-values');
  });

  it("copies a long cell's whole value, by key and from its menu", async () => {
    await screen.runSql("SELECT 'short' AS b, repeat('xy', 5000) AS a");
    await showsText(screen.cell(0, 0), 'short');
    await screen.cell(0, 1).click();
    await screen.page.keyboard.press('ControlOrMeta+c');
    await eventually(async () => assert.equal(await screen.clipboard(), 'xy'.repeat(5000)));
    await screen.chooseFromMenu(screen.cell(0, 0), 'Copy Value');
    await eventually(async () => assert.equal(await screen.clipboard(), 'short'));
  });

  it('shows an error, marks it in the file and leads there', async () => {
    await screen.runSql('SELECT 1;\nSELECT missing FROM range(1);\nSELECT 3');
    await screen.results.getByRole('alert').getByText('missing').waitFor();
    await screen.page.locator('.squiggly-error').waitFor();
    assert.match((await tabs().last().getAttribute('aria-label')) ?? '', /skipped/);
    await screen.results.getByText('Go to Error').click();
    await screen.page.getByText('Ln 2, Col 15 (7 selected)').waitFor();
    await editor.screenshot('results-error');
  });

  it('reaches every row of a result that is larger than the grid', async () => {
    await screen.runSql('SELECT i + 1 AS n FROM range(1000001) t(i);\nSELECT 42');
    await showsText(screen.cell(0, 0), '42');
    await tabs().first().click();
    await screen.summaryMatches(/^1,000,001 rows ·/);
    await screen.goToRow(750_000);
    await showsText(screen.results.locator('.ag-cell-focus'), '750000');
    await screen.page.keyboard.press('ArrowDown');
    await showsText(screen.results.locator('.ag-cell-focus'), '750001');
    await screen.page.keyboard.press('ControlOrMeta+End');
    await showsText(screen.results.locator('.ag-cell-focus'), '1000001');
    await screen.results.getByTitle('Earlier rows').click();
    await showsText(screen.cell(0, 0), '750001');
    await showsText(screen.results.locator('[row-index="0"] .row-number'), '750,001');
  });

  it('keeps its place when the tab or the whole view is hidden and shown', async () => {
    await screen.goToRow(600_000);
    await showsText(screen.cell(99_999, 0), '600000');
    await tabs().last().click();
    await showsText(screen.cell(0, 0), '42');
    await tabs().first().click();
    await showsText(screen.cell(99_999, 0), '600000');
    await editor.runCommand('View: Toggle Panel Visibility');
    await screen.page.locator('iframe.webview').waitFor({ state: 'hidden' });
    await editor.runCommand('View: Toggle Panel Visibility');
    await screen.cell(99_999, 0).getByText('600000').waitFor();
    await editor.screenshot('results-large');
  });

  it('shows its tabs again after the page is reloaded', async () => {
    await editor.runCommand('Developer: Reload Webviews');
    await showsText(screen.cell(0, 0), '1');
    assert.equal(await tabs().count(), 2);
  });

  it('keeps up with a script of many statements', async () => {
    await screen.runSql(Array.from({ length: 500 }, (_, index) => `SELECT ${index + 1};`).join('\n'));
    await showsText(screen.cell(0, 0), '500');
    await eventually(async () => assert.equal(await screen.results.locator('[role="tab"].completed').count(), 500));
  });

  it('shows the first rows while more arrive, and keeps them after Cancel', async () => {
    await screen.runSql('SELECT i + 7 FROM range(100000000000) t(i)');
    await showsText(screen.cell(0, 0), '7');
    await screen.summaryMatches(/\d,\d{3} rows so far/);
    await editor.screenshot('results-running');
    await screen.results.locator('footer').getByText('Cancel').click();
    await screen.summaryMatches(/^Cancelled after [\d,]+ rows/);
    await screen.goToRow(1000);
    await showsText(screen.cell(999, 0), '1006');
  });

  it('stops fetching the rows of a result that the next run replaces', async () => {
    await screen.runSql('SELECT i + 8 FROM range(100000000000) t(i)');
    await showsText(screen.cell(0, 0), '8');
    await screen.runSql("SELECT 'next'");
    await showsText(screen.cell(0, 0), 'next');
    assert.equal(await tabs().count(), 1);
    await screen.treeItem(/public-1.*Running · 0\/5/).waitFor();
  });

  it('leaves a query of an open transaction running, since stopping it would undo the transaction', async () => {
    await screen.runSql('BEGIN; FROM range(1000000000000)');
    await screen.summaryMatches(/rows so far/);
    await screen.runSql('COMMIT');
    await screen.notification('undoes its open transaction').getByRole('button', { name: 'Cancel It' }).click();
    await screen.summaryMatches(/^Cancelled after/);
    await screen.runSql('ROLLBACK');
    await screen.summaryMatches(/^Done/);
  });

  it('fails the run when the engine is killed, and runs the next one', async () => {
    await screen.runSql('SELECT sum(hash(i)) FROM range(1000000000000) t(i)');
    await screen.summaryMatches(/^Running/);
    const [, pid] = /pid (\d+)/.exec(await screen.treeItem(/public-1.*1\/5/).innerText()) ?? [];
    process.kill(Number(pid), 'SIGKILL');
    await screen.results.getByRole('alert').getByText('public-1').waitFor();
    await screen.treeItem(/public.*Suspended.*SIGKILL/).waitFor();
    await editor.screenshot('engine-killed');
    await screen.runSql("SELECT 'back'");
    await showsText(screen.cell(0, 0), 'back');
    await screen.treeItem(/public-2.*Running/).waitFor();
  });

  it('fills in the columns of a wide result as they scroll into view', async () => {
    const columns = Array.from({ length: 400 }, (_, place) => `1000000 + i * 1000 + ${place} AS c${place}`);
    await screen.runSql(`SELECT ${columns.join(', ')}\nFROM range(5000) t(i)`);
    await screen.summaryMatches(/^5,000 rows ·/);
    await screen.goToRow(4001);
    await showsText(screen.cell(4000, 1), '5000001');
    await screen.results.locator('.ag-body-horizontal-scroll-viewport').evaluate((bar) => (bar.scrollLeft = 1e6));
    await showsText(screen.cell(4000, 399), '5000399');
  });

  it('reopens a closed file at its statement, and rolls its transaction back when it closes again', async () => {
    await screen.runSql('SELECT 1;\nBEGIN');
    await screen.results.getByRole('tab', { name: '2, completed: BEGIN' }).click();
    await editor.runCommand('File: Save');
    const rolledBack = screen.notification('The open transaction of report.sql was rolled back');
    await editor.runCommand('View: Close Editor');
    await rolledBack.waitFor();
    await editor.runCommand('Notifications: Clear All Notifications');
    await rolledBack.waitFor({ state: 'hidden' });

    await screen.results.getByRole('button', { name: 'report.sql:2' }).click();
    await screen.page.locator('.statusbar', { hasText: '(5 selected)' }).waitFor();
    await screen.page.keyboard.press('ControlOrMeta+Enter');
    await screen.results.getByRole('tab', { name: '1, completed: BEGIN' }).waitFor();
    await editor.runCommand('View: Close Editor');
    await rolledBack.waitFor();
  });

  it('raised no error in the page, and broke none of its policy', () => {
    assert.deepEqual(pageErrors, []);
  });
});
