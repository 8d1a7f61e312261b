import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { beforeOrSkip } from '../support/availability';
import { lakedeck } from '../support/cli';
import { builtVsix, openEditor, type Editor } from '../support/editor';
import { eventually } from '../support/eventually';
import { folderWith } from '../support/folders';
import { sharedServers, type TestDatabase } from '../support/mysql';
import { Screen } from './screen';

const MAKE_DATA = `
  COPY (SELECT 9007199254740993 + i AS id, 'é😀 ' || i AS name FROM range(3) t(i)) TO 'data/people.parquet';
  COPY (SELECT i AS id FROM range(1000) t(i)) TO 'data/part-1.parquet';
  COPY (SELECT i AS id FROM range(1000, 2000) t(i)) TO 'data/part-2.parquet';
  COPY (SELECT 1 AS id) TO 'data/daily/monday.parquet';`;

describe('connections and transfers in the installed extension', () => {
  let editor: Editor;
  let screen: Screen;
  let database: TestDatabase;
  let folder: string;
  const configFile = () => path.join(folder, 'lakedeck.json');
  const password = () => decodeURIComponent(new URL(database.url).password);

  beforeOrSkip(async () => {
    database = await sharedServers.mysql.freshDatabase();
    const vsix = await builtVsix();
    folder = folderWith({
      'data/daily/.keep': '',
      'ca.pem': '',
      'jobs/.keep': '',
      'lakedeck.json': '// our servers\n{}\n',
    });
    const made = await lakedeck(['sql', '-e', MAKE_DATA], { cwd: folder });
    assert.equal(made.code, 0, made.stderr);
    editor = await openEditor({ folder, vsix, settings: { 'lakedeck.openMonitor': false } });
    screen = new Screen(editor);
  });

  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot(`failed ${this.currentTest.title}`);
    await screen.page.keyboard.press('Escape');
    await editor.runCommand('Notifications: Clear All Notifications');
  });

  after(() => editor?.close());

  async function transferFromPalette(
    source: string,
    table: string,
    map = '',
    mode = 'Append',
    key = '',
  ): Promise<void> {
    await editor.runCommand('Lakedeck: Transfer Data…');
    await screen.pick('What to load?', source, source);
    await screen.pick('Where to?', 'shop');
    await screen.pick('Into which table?', table, table);
    await screen.answer('Field mapping', map);
    await screen.pick('How to load', mode);
    if (key) await screen.answer('primary key', key);
    await screen.pick('Ready', 'Run');
  }

  it('explains a wrong URL, and offers verified TLS first for another machine', async () => {
    await editor.runCommand('View: Show Lakedeck');
    await screen.page.locator('.welcome-view').getByText('Add Connection').click();
    await screen.answer("The database's URL", 'mysql://app@db.example.invalid');
    await screen.question('names no database');
    await screen.answer('mysql://user@host', 'mysql://app@db.example.invalid/shop');
    await screen.question('How is the connection protected?');
    assert.match(await screen.prompt.locator('.monaco-list-row.focused').innerText(), /verify the certificate/);
    await editor.screenshot('connection-tls');
    await screen.prompt.getByRole('button', { name: 'Back' }).click();
    await screen.question("The database's URL");
    assert.equal(await screen.prompt.locator('input[type="text"]').inputValue(), 'mysql://app@db.example.invalid/shop');
  });

  it('takes a CA file from a dialog', async () => {
    await editor.runCommand('Lakedeck: Add Connection…');
    await screen.answer("The database's URL", 'mysql://app@db.example.invalid/shop');
    await screen.pick('How is the connection protected?', 'TLS with a CA file…');
    await screen.chooseFile('CA Certificate', path.join(folder, 'ca.pem'));
    await screen.question('ca.pem');
  });

  it("adds a connection, asks again for a wrong password, and keeps it out of the workspace's file", async () => {
    await editor.runCommand('Lakedeck: Add Connection…');
    await screen.answer("The database's URL", Object.assign(new URL(database.url), { password: 'mistyped' }).href);
    await screen.answer('A name for the connection', 'shop');
    await screen.answer('The server refused the login', password());
    await screen.treeItem('shop').waitFor();
    const config = readFileSync(configFile(), 'utf8');
    assert.ok(config.startsWith('// our servers'));
    assert.ok(config.includes(`"${Object.assign(new URL(database.url), { password: '' }).href}"`), config);
  });

  it('tests the connection with its saved password', async () => {
    await screen.chooseFromMenu(screen.treeItem('shop'), 'Test Connection');
    await screen.notification(`shop works: ${database.name} has 0 tables`).waitFor();
    await editor.screenshot('connections');
  });

  it("loads a file into a new table from the explorer's menu", async () => {
    await editor.runCommand('View: Show Explorer');
    await screen.treeItem(/^data$/).click();
    await screen.chooseFromMenu(screen.treeItem('people.parquet'), 'Transfer Data…');
    await screen.pick('Where to?', 'shop');
    await screen.pick('Into which table?', 'people');
    await screen.answer('Field mapping', '');
    await screen.question('How to load');
    await editor.screenshot('transfer-mode');
    await screen.pick('How to load', 'Append');
    await screen.pick('Ready', 'Run');
    await screen.notification(/Loaded 3 rows/).waitFor();
    await editor.screenshot('transfer-done');
    assert.deepEqual(await database.query('SELECT id, name FROM people ORDER BY id'), [
      ['9007199254740993', 'é😀 0'],
      ['9007199254740994', 'é😀 1'],
      ['9007199254740995', 'é😀 2'],
    ]);
  });

  it('loads the same file a second time only when asked to', async () => {
    await transferFromPalette('data/people.parquet', 'people');
    const loadAgain = screen.notification('already loaded').getByRole('button', { name: 'Load Again' });
    await loadAgain.waitFor();
    assert.deepEqual(await database.query('SELECT COUNT(*) FROM people'), [['3']]);
    await loadAgain.click();
    await screen.notification(/Loaded 3 rows/).waitFor();
    assert.deepEqual(await database.query('SELECT COUNT(*) FROM people'), [['6']]);
  });

  it("replaces a table's rows only after a warning", async () => {
    await transferFromPalette('data/people.parquet', 'people', '', 'Replace');
    await screen.clickInDialog('Replace');
    await eventually(async () => assert.deepEqual(await database.query('SELECT COUNT(*) FROM people'), [['3']]));
  });

  it('loads a glob into an existing table from the palette, through a mapping', async () => {
    await database.query("CREATE TABLE parts (part_id BIGINT PRIMARY KEY, origin CHAR(4) DEFAULT 'lake')");
    await transferFromPalette('data/part-*.parquet', 'parts', 'id|part_id');
    await screen.notification(/Loaded 2,000 rows/).waitFor();
    const totals = await database.query('SELECT COUNT(*), SUM(part_id), MIN(origin) FROM parts');
    assert.deepEqual(totals, [['2000', '1999000', 'lake']]);
  });

  it('upserts into a new table, on the key that it asks for', async () => {
    await transferFromPalette('data/people.parquet', 'keyed', '', 'Upsert', 'id');
    await screen.notification(/Loaded 3 rows/).waitFor();
    await database.query("UPDATE keyed SET name = 'edited'");
    await transferFromPalette('data/people.parquet', 'keyed', '', 'Upsert');
    await eventually(async () =>
      assert.deepEqual(await database.query("SELECT COUNT(*), SUM(name = 'edited') FROM keyed"), [['3', '0']]),
    );
  });

  it("loads only a folder's new files", async () => {
    await transferFromPalette('data/daily', 'daily', '', 'Incremental');
    await screen.notification(/Loaded 1 row/).waitFor();
    await lakedeck(['sql', '-e', "COPY (FROM range(2, 4) t(id)) TO 'data/daily/tuesday.parquet'"], { cwd: folder });
    await transferFromPalette('data/daily', 'daily', '', 'Incremental');
    await screen.notification(/Loaded 2 rows/).waitFor();
    assert.deepEqual(await database.query('SELECT id FROM daily ORDER BY id'), [['1'], ['2'], ['3']]);
  });

  it('writes a browsed folder to a file', async () => {
    await editor.runCommand('Lakedeck: Transfer Data…');
    await screen.pick('What to load?', 'Browse for a folder…');
    await screen.chooseFile('Transfer Data', path.join(folder, 'data/daily/'));
    await screen.pick('Where to?', 'File or folder');
    await screen.answer('The path to write', 'out/daily.csv');
    await screen.answer('Field mapping', '');
    await screen.pick('Ready', 'Run');
    await screen.notification(/Loaded 3 rows/).waitFor();
    assert.equal(readFileSync(path.join(folder, 'out/daily.csv'), 'utf8'), 'id\n1\n2\n3\n');
  });

  it('saves the transfer of a browsed file into the warehouse, with paths that start at the saved file', async () => {
    await editor.runCommand('Lakedeck: Transfer Data…');
    await screen.pick('What to load?', 'Browse for a file…');
    await screen.chooseFile('Transfer Data', path.join(folder, 'data/people.parquet'));
    await screen.pick('Where to?', 'Warehouse');
    await screen.pick('Into which table?', 'people');
    await screen.answer('Field mapping', '');
    await screen.pick('How to load', 'Append');
    await screen.pick('Ready', 'Save as transfer file…');
    const file = path.join(folder, 'jobs/people.transfer.json');
    await screen.chooseFile('Save as Transfer File', file);
    await screen.sheet.getByText('Ready to run').waitFor();
    const saved = { from: '../data/people.parquet', to: 'warehouse', table: 'people', mode: 'append' };
    assert.deepEqual(JSON.parse(readFileSync(file, 'utf8')), saved);
    await screen.sheet.getByRole('button', { name: 'Run', exact: true }).click();
    await screen.notification(/Loaded 3 rows/).waitFor();
    await editor.runCommand('View: Close All Editors');
  });

  it('names an unknown field as plain text, and writes nothing', async () => {
    await transferFromPalette('data/people.parquet', 'refused', '[nope](command:lakedeck.showLog)|id');
    await screen.notification('nope').waitFor();
    assert.equal(
      await screen.notification('nope').locator('.notification-list-item-message a', { hasText: 'nope' }).count(),
      0,
    );
    await editor.screenshot('transfer-refused');
    assert.deepEqual(await database.query("SHOW TABLES LIKE 'refused'"), []);
  });

  it('shows progress, and Cancel leaves no rows of an unfinished partition', async () => {
    await database.query(`CREATE TABLE slow (id BIGINT);
      CREATE TRIGGER delay BEFORE INSERT ON slow FOR EACH ROW SET @slept = SLEEP(0.05)`);
    await transferFromPalette('data/part-1.parquet', 'slow');
    const progress = screen.notification(/of 1,000 rows/);
    await progress.waitFor();
    await editor.screenshot('transfer-progress');
    await progress.getByRole('button', { name: 'Cancel' }).click();
    await screen.notification('Cancelled').waitFor();
    assert.deepEqual(await database.query('SELECT COUNT(*) FROM slow'), [['0']]);
  });

  it('asks again when the saved password is wrong', async () => {
    await editor.runCommand('View: Show Lakedeck');
    await screen.chooseFromMenu(screen.treeItem('shop'), 'Edit Password…');
    await screen.answer('Password for', 'outdated');
    await screen.chooseFromMenu(screen.treeItem('shop'), 'Test Connection');
    await screen.answer('The server refused the login', password());
    await screen.pick('Keep this password?', 'Save');
    await screen.notification('shop works').waitFor();
  });

  it('offers Enter Password when a transfer is refused its login, and goes on', async () => {
    await screen.chooseFromMenu(screen.treeItem('shop'), 'Edit Password…');
    await screen.answer('Password for', 'outdated');
    writeFileSync(path.join(folder, 'login.transfer.json'), '{ "from": "data/daily", "to": "shop", "table": "login" }');
    await editor.openFile('login.transfer.json');
    await screen.lens('Run').click();
    await screen.page.locator('.notification-toast').getByRole('button', { name: 'Enter Password…' }).click();
    await screen.answer('The server refused the login', password());
    await screen.pick('Keep this password?', 'Save');
    await screen.notification(/Loaded 3 rows into login/).waitFor();
  });

  it('lets a connection that fails be edited, or saved anyway', async () => {
    const config = readFileSync(configFile(), 'utf8');
    const hangingUp = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    await once(hangingUp, 'listening');
    const url = `mysql://app@127.0.0.1:${(hangingUp.address() as AddressInfo).port}/down`;
    try {
      await editor.runCommand('Lakedeck: Add Connection…');
      for (const choice of ['Edit', 'Save Anyway']) {
        await screen.question("The database's URL");
        assert.equal(await screen.prompt.locator('input[type="text"]').inputValue(), choice === 'Edit' ? '' : url);
        await screen.answer("The database's URL", url);
        await screen.answer('Password for', 'secret');
        await screen.answer('A name for the connection', 'down');
        await screen.clickInDialog(choice);
      }
      await screen.notification('Added the connection down').waitFor();
      assert.ok(readFileSync(configFile(), 'utf8').includes(`"${url}"`));
    } finally {
      hangingUp.close();
      writeFileSync(configFile(), config);
    }
  });

  it('forgets the password with the connection, and follows edits of the file', async () => {
    const config = readFileSync(configFile(), 'utf8');
    await screen.chooseFromMenu(screen.treeItem('shop'), 'Remove Connection…');
    await screen.clickInDialog('Remove');
    await eventually(() => assert.doesNotMatch(readFileSync(configFile(), 'utf8'), /shop/));
    await screen.page.locator('.welcome-view').getByText('Add Connection').waitFor();

    writeFileSync(configFile(), '{ "connections": ');
    await screen.treeItem('lakedeck.json').waitFor();
    writeFileSync(configFile(), config);
    await screen.chooseFromMenu(screen.treeItem('shop'), 'Test Connection');
    await screen.question('Password for');
  });
});
