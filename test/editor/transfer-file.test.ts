import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeOrSkip } from '../support/availability';
import { lakedeck } from '../support/cli';
import { builtVsix, openEditor, type Editor } from '../support/editor';
import { eventually } from '../support/eventually';
import { folderWith } from '../support/folders';
import { sharedServers, type TestDatabase } from '../support/mysql';
import { Screen } from './screen';

const HOSTILE = '<img src=x>';
const WIDE = Array.from({ length: 500 }, (_, place) => `${place} AS c${place}`);

const MAKE_DATA = `
  COPY (SELECT i AS id, (i + 0.125)::DECIMAL(9, 3) AS price, 'item ' || i AS label, 1 AS "${HOSTILE}" FROM range(20) t(i))
    TO 'items.parquet';
  COPY (SELECT ${WIDE.join(', ')}) TO 'wide.parquet';`;

const ITEMS = `// The nightly load
{
  "from": "items.parquet", // from the shop's export
  "to": "shop",
  "table": "items"
}
`;

describe('transfer files in the installed extension', () => {
  let editor: Editor;
  let screen: Screen;
  let database: TestDatabase;
  let folder: string;
  let pageErrors: string[];
  let logsBefore: string[];
  const file = () => path.join(folder, 'items.transfer.json');
  const logs = () => readdirSync(path.join(folder, '.lakedeck', 'runs'));
  const button = (name: string) => screen.sheet.getByRole('button', { name, exact: true });
  const field = (name: string) => screen.sheet.getByLabel(name, { exact: true });
  const shows = (text: string | RegExp) => screen.sheet.getByText(text).first().waitFor();
  const row = (name: string) => screen.sheet.getByRole('row').filter({ has: field(`Load ${name}`) });

  async function enter(name: string, text: string): Promise<void> {
    await field(name).fill(text);
    await field(name).press('Enter');
  }

  function savedText(check: (text: string) => void): Promise<void> {
    return eventually(async () => {
      await editor.runCommand('File: Save');
      check(readFileSync(file(), 'utf8'));
    });
  }

  beforeOrSkip(async () => {
    database = await sharedServers.mysql.freshDatabase();
    await database.query(`CREATE TABLE items (id BIGINT PRIMARY KEY, price DECIMAL(6, 2), title VARCHAR(20),
      added TIMESTAMP DEFAULT CURRENT_TIMESTAMP)`);
    const vsix = await builtVsix();
    const url = Object.assign(new URL(database.url), { password: '' }).href;
    folder = folderWith({
      'lakedeck.json': JSON.stringify({ connections: { shop: { url } } }),
      'items.transfer.json': ITEMS,
      'wide.transfer.json': '{ "from": "wide.parquet", "to": "shop", "table": "wide" }',
    });
    const made = await lakedeck(['sql', '-e', MAKE_DATA], { cwd: folder });
    assert.equal(made.code, 0, made.stderr);
    logsBefore = logs();
    editor = await openEditor({ folder, vsix, settings: { 'files.autoSave': 'off' } });
    screen = new Screen(editor);
    pageErrors = screen.watchPageErrors();
  });

  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot(`failed ${this.currentTest.title}`);
  });

  after(() => editor?.close());

  it("shows the source's fields without asking for a password, and the table's columns once it is given", async () => {
    await editor.openFile('items.transfer.json');
    await screen.lens('Visual Editor').click();
    await row('price').getByText('DECIMAL(9,3)').waitFor();
    await button('Enter password…').waitFor();
    assert.ok(!(await screen.prompt.isVisible()));
    await button('Enter password…').click();
    await screen.answer('Password for', decodeURIComponent(new URL(database.url).password));
    await screen.pick('Keep this password?', 'Save');
    await row('price').getByText('decimal(6,2)').waitFor();
    await row('label').getByText('The table has no such column').waitFor();
    await button('Evolve the Table').waitFor();
    assert.equal(await screen.sheet.locator('img').count(), 0);
    await editor.screenshot('visual-editor-unmapped');
  });

  it("edits the mapping, and shows what won't fit beside its column", async () => {
    await enter('Column for label', 'title');
    await field(`Load ${HOSTILE}`).uncheck();
    await row('price').getByText('20 values won’t fit').waitFor();
    await editor.screenshot('visual-editor-misfit');
    await button('Allow round in price').click();
    await row('price').getByText('20 values will be rounded').waitFor();
    await shows('Ready to run');
    await editor.screenshot('visual-editor-ready');
  });

  it('writes its edits into the text, keeps the comments, and undoes', async () => {
    await field('Mode').selectOption('upsert');
    await savedText((text) => assert.match(text, /"mode": "upsert"/));
    await editor.runCommand('Undo');
    await eventually(async () => assert.equal(await field('Mode').inputValue(), 'append'));
    const added = ',\n  "map": "id|id,price|price,label|title",\n  "allow": {\n    "price": "round"\n  }\n}';
    await savedText((text) => assert.equal(text, ITEMS.replace('\n}', added)));
  });

  it('keeps a password out of the file', async () => {
    await enter('Target', database.url);
    await shows('Leave the password out');
    assert.equal(await field('Target').inputValue(), 'shop');
  });

  it('has written no row and no log so far, and runs the transfer when asked to', async () => {
    assert.deepEqual(logs(), logsBefore);
    assert.deepEqual(await database.query('SELECT COUNT(*) FROM items'), [['0']]);
    await button('Run').click();
    await screen.notification(/Loaded 20 rows.*20 values rounded/).waitFor();
    assert.deepEqual(await database.query('SELECT price, title FROM items WHERE id = 3'), [['3.13', 'item 3']]);
    await editor.runCommand('Notifications: Clear All Notifications');
    await editor.runCommand('View: Close Editor');
  });

  it('offers no form over broken JSON, and comes back when it is mended', async () => {
    const text = readFileSync(file(), 'utf8');
    writeFileSync(file(), '{\n  "from": ');
    await shows('items.transfer.json, line 2');
    assert.equal(await field('Source').count(), 0);
    writeFileSync(file(), text);
    await shows('already loaded');
    await button('Load Again').waitFor();
  });

  it('shows a dry run as a document, with the DDL', async () => {
    await editor.runCommand('View: Close All Editors');
    await editor.openFile('wide.transfer.json');
    await screen.lens('Dry Run').click();
    const plan = screen.page.locator('.monaco-editor', { hasText: 'Target: table wide' });
    await plan.click();
    await screen.page.keyboard.press('ControlOrMeta+a');
    await screen.page.keyboard.press('ControlOrMeta+c');
    await eventually(async () => assert.match(await screen.clipboard(), /CREATE TABLE `wide`/));
    await editor.screenshot('dry-run');
    assert.deepEqual(await database.query("SHOW TABLES LIKE 'wide'"), []);
  });

  it('finds and edits one of 500 fields', async () => {
    await editor.runCommand('View: Close All Editors');
    await editor.openFile('wide.transfer.json');
    await screen.page.locator('.editor-actions').getByRole('button', { name: 'Open Visual Editor' }).click();
    await shows('500 of 500 fields');
    await shows('Ready to run');
    await editor.screenshot('visual-editor-wide');
    await field('Filter fields').fill('c499');
    await field('Load c499').uncheck();
    await shows('499 of 500 fields');
  });

  it('breaks no content policy, and throws nothing', () => assert.deepEqual(pageErrors, []));
});
