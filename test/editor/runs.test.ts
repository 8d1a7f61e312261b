import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { beforeOrSkip } from '../support/availability';
import { lakedeck, spawnLakedeck } from '../support/cli';
import { builtVsix, openEditor, type Editor } from '../support/editor';
import { eventually } from '../support/eventually';
import { folderWith } from '../support/folders';
import { sharedServers, type TestDatabase } from '../support/mysql';
import { ended, writeLongRun, writeRun } from './run-logs';
import { Screen } from './screen';

const HOSTILE = '<img src=x onerror="document.body.remove()">';

const MAKE_DATA = `
  COPY (FROM range(1000) t(id)) TO 'data/1.parquet';
  COPY (FROM range(1000, 2000) t(id)) TO 'data/2.parquet';`;

/** The server answers the second file's rows with a deadlock, for as long as `gate` has a row. */
const GATED_TABLE = `
  CREATE TABLE gate AS SELECT 1 AS closed;
  CREATE TABLE gated (id BIGINT);
  CREATE TRIGGER check_gate BEFORE INSERT ON gated FOR EACH ROW
    IF NEW.id >= 1000 AND EXISTS (SELECT * FROM gate) THEN
      SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1213, MESSAGE_TEXT = 'Deadlock found when trying to get lock';
    END IF`;

describe('the Runs tree and the monitor in the installed extension', () => {
  let editor: Editor;
  let screen: Screen;
  let database: TestDatabase;
  let folder: string;
  let pageErrors: string[];
  const button = (name: string) => screen.sheet.getByRole('button', { name, exact: true });
  const shows = (text: string | RegExp) => screen.sheet.getByText(text).first().waitFor();
  const run = (text: string | RegExp) => screen.treeItem(text).first();

  beforeOrSkip(async () => {
    database = await sharedServers.mysql.freshDatabase();
    const vsix = await builtVsix();
    const url = Object.assign(new URL(database.url), { password: '' }).href;
    const transfer = { from: 'data', to: 'shop', conf: { 'spark.sql.files.maxPartitionBytes': 1 } };
    folder = folderWith({
      'data/.keep': '',
      'lakedeck.json': JSON.stringify({ connections: { shop: { url } } }),
      'gated.transfer.json': JSON.stringify({ ...transfer, table: 'gated' }),
      'narrow.transfer.json': JSON.stringify({ ...transfer, table: 'narrow' }),
    });
    editor = await openEditor({ folder, vsix });
    screen = new Screen(editor);
    pageErrors = screen.watchPageErrors();
    await editor.runCommand('View: Show Lakedeck');
    // They would take two thirds of the side bar.
    for (const name of ['Engines', 'Connections']) await screen.page.getByLabel(`${name} Section`).click();
  });

  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot(`failed ${this.currentTest.title}`);
  });

  after(() => editor?.close());

  it('welcomes an empty history, and makes no state folder for it', async () => {
    await screen.page.locator('.welcome-view').getByText('Transfer Data').waitFor();
    assert.ok(!existsSync(path.join(folder, '.lakedeck')));
  });

  it("follows a command's run, and calls it interrupted when the command is killed", async () => {
    const endless = spawnLakedeck(['sql', '-e', 'SELECT SUM(hash(i)) FROM range(10000000000000) t(i)'], {
      cwd: folder,
    });
    try {
      await run('Running').click();
      await shows(`process ${endless.child.pid}`);
      assert.equal(await button('Cancel').count(), 0);
    } finally {
      endless.child.kill('SIGKILL');
    }
    await run('Interrupted').waitFor();
    await shows('ended before the run did');
  });

  it('opens the monitor for a transfer, and counts down to a retry that Retry now brings forward', async () => {
    const made = await lakedeck(['sql', '-e', MAKE_DATA], { cwd: folder });
    assert.equal(made.code, 0, made.stderr);
    await database.query(GATED_TABLE);
    await editor.openFile('gated.transfer.json');
    await screen.lens('Run').click();
    await screen.answer('Password for', decodeURIComponent(new URL(database.url).password));
    await screen.pick('Keep this password?', 'Save');

    // Left alone, the seventh retry would be announced after a minute.
    await eventually(async () => {
      const [, retry] = /^Retry (\d+)/.exec(await screen.sheet.locator('.notice.warning .headline').innerText()) ?? [];
      if (Number(retry) >= 7) return;
      await button('Retry now').click({ timeout: 1000 });
      await shows(new RegExp(`^Retry (?!${retry} )\\d+ of 12 in`));
      assert.fail('The wait is still short.');
    });
    await shows(/Retry 7 of 12 in 6[0-2] s/);
    await editor.screenshot('monitor-retry');
    await run('Retry 7 of 12').waitFor();
    await eventually(async () => {
      await screen.notification('Retry 7 of 12').getByRole('link', { name: 'Retry now' }).click({ timeout: 2000 });
      await screen.notification('Retry 8 of 12').waitFor({ timeout: 5000 });
    });
  });

  it('cancels, and resumes from the tree with only what is missing', async () => {
    await button('Cancel').click();
    await button('Resume').waitFor();
    await screen.notification('Cancelled. 1,000 of 2,000 rows are loaded').waitFor();
    await editor.screenshot('monitor-cancelled');
    assert.deepEqual(await database.query('SELECT COUNT(*) FROM gated'), [['1000']]);
    await database.query('DELETE FROM gate');
    await screen.chooseFromMenu(run(/gated.*Cancelled/), /^Resume$/);
    await shows('Skipped 1,000 rows');
    assert.deepEqual(await database.query('SELECT COUNT(*), COUNT(DISTINCT id) FROM gated'), [['2000', '2000']]);
  });

  it('turns a refusal into buttons, and opens the rejected rows', async () => {
    await editor.runCommand('Notifications: Clear All Notifications');
    await database.query('CREATE TABLE narrow (id DECIMAL(3, 0))');
    await editor.openFile('narrow.transfer.json');
    await screen.lens('Run').click();
    await shows('"maxRejected": 1000');
    assert.doesNotMatch(await screen.sheet.locator('.sheet').innerText(), /--[a-z]/);
    await editor.screenshot('monitor-refused');
    await button('Reject 1,000 Rows').click();
    await button('Open rejected rows').click();
    await eventually(async () =>
      assert.match(await screen.results.locator('.summary').innerText({ timeout: 500 }), /^1,000 rows/),
    );
    await editor.runCommand('View: Revert and Close Editor');
    await editor.runCommand('View: Toggle Panel Visibility');
  });

  it('removes a run with its rejected rows, after a warning', async () => {
    await screen.chooseFromMenu(run('narrow'), 'Remove from History');
    await screen.clickInDialog('Remove');
    await eventually(async () => assert.equal(await screen.treeItem('narrow').count(), 1));
    assert.deepEqual(readdirSync(path.join(folder, '.lakedeck', 'rejected')), []);
  });

  it('refuses to resume from a log whose order is not valid, and shows its text as text', async () => {
    const start = { kind: 'transfer', title: HOSTILE, request: { spec: { from: 'data', to: 5 }, folder } };
    writeRun(folder, '99990101T000000000-edited', start, [ended('failed', HOSTILE)]);
    await run('onerror').click();
    await screen.sheet.locator('.notice', { hasText: HOSTILE }).waitFor();
    await button('Resume').click();
    await screen.notification('does not say how to start it again: spec.to').waitFor();
    assert.equal(await screen.sheet.locator('img').count(), 0);
  });

  it('reaches every one of 10,000 tasks by keyboard, with few of them in the page', async () => {
    await editor.runCommand('Notifications: Clear All Notifications');
    writeLongRun(folder, 10_000, HOSTILE);
    await run('A long run').click();
    await screen.sheet.locator('header.completed').waitFor();
    await screen.sheet.getByRole('listbox', { name: 'Tasks' }).press('End');
    await screen.sheet.getByRole('option', { selected: true }).getByText('part-10000.parquet').waitFor();
    await screen.sheet.locator('.attempts', { hasText: HOSTILE }).getByText('Attempt 2: completed').waitFor();
    assert.ok((await screen.sheet.getByRole('option').count()) < 100);
    await editor.screenshot('monitor-long');
    await screen.sheet.locator('canvas').press('ArrowLeft');
    await screen.sheet.locator('.attempts').getByText('part-9999.parquet').waitFor();
  });

  it('lists older runs on request, after a restart too', async () => {
    for (let run = 0; run < 60; run++)
      writeRun(folder, `20200101T${100 + run}`, { title: `Old run ${run}.` }, [ended()]);
    await Promise.all([screen.page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
    await run('A long run').click();
    const toEnd = async (text: string) =>
      eventually(async () => {
        await screen.page.getByRole('tree', { name: 'Runs' }).press('End');
        await run(text).waitFor({ timeout: 500 });
      });
    await toEnd('Load More');
    await run('Load More').click();
    await toEnd('Old run 0.');
  });

  it('breaks no content policy, and throws nothing', () => assert.deepEqual(pageErrors, []));
});
