import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseConfig } from '../../src/core/workspace/config';
import { formatDollars, type EngineUsage } from '../../src/protocol/usage';
import { beforeOrSkip } from '../support/availability';
import { lakedeck } from '../support/cli';
import { builtVsix, openEditor, type Editor } from '../support/editor';
import { eventually } from '../support/eventually';
import { folderWith } from '../support/folders';
import { Screen, showsText } from './screen';

const ENDLESS = 'SELECT sum(hash(i)) FROM range(1000000000000) t(i)';
const SETTING = 'Pick a setting to change';

describe('private engines in the installed extension', () => {
  let editor: Editor;
  let screen: Screen;
  let folder: string;
  let pageErrors: string[];
  const configFile = () => path.join(folder, 'lakedeck.json');
  const configText = () => readFileSync(configFile(), 'utf8');
  const engine = (status: string) => screen.treeItem(new RegExp(`^\\s*etl${status}`));
  const statusItem = (name: string) => screen.page.locator('.statusbar-item', { hasText: `Engine: ${name}` });
  const dialog = (text: string) => screen.page.locator('.monaco-dialog-box', { hasText: text });
  const tile = (label: string) => screen.sheet.locator('.tile', { hasText: label }).locator('b');

  async function setTo(setting: string, question: string, text: string): Promise<void> {
    await screen.pick(SETTING, setting);
    await screen.answer(question, text);
  }

  async function switchEngine(from: string, to: string): Promise<void> {
    await statusItem(from).click();
    await screen.pick('Which engine runs', to);
  }

  async function screenshotInBothThemes(name: string): Promise<void> {
    for (let turn = 0; turn < 2; turn++) {
      const isDark = (await screen.page.locator('.monaco-workbench.vs-dark').count()) > 0;
      await editor.screenshot(`${name}-${isDark ? 'dark' : 'light'}`);
      await editor.runCommand('Preferences: Toggle between Light/Dark Themes');
      await screen.sheet.locator(isDark ? 'body.vscode-light' : 'body.vscode-dark').waitFor();
    }
  }

  beforeOrSkip(async () => {
    const vsix = await builtVsix();
    folder = folderWith({
      'lakedeck.json': '// Shared with the team\n{}\n',
      'a.sql': 'SELECT 1',
      'b.sql': "SELECT 'second'",
      'copy.transfer.json': '{ "from": "in.parquet", "to": "out.csv" }',
    });
    await lakedeck(['sql', '-e', "COPY (FROM range(3)) TO 'in.parquet'"], { cwd: folder });
    editor = await openEditor({ folder, vsix });
    screen = new Screen(editor);
    pageErrors = screen.watchPageErrors();
    await editor.openFile('a.sql');
    await editor.runCommand('View: Show Lakedeck');
  });

  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await editor.screenshot(`failed ${this.currentTest.title}`);
  });

  after(() => editor?.close());

  it('creates an engine, and keeps the comments of lakedeck.json', async () => {
    await editor.runCommand('Lakedeck: Create Engine…');
    await screen.answer('A name for the engine', 'public');
    await screen.question('can’t be changed');
    await screen.answer('can’t be changed', 'etl');
    await setTo('Cluster size', 'CUs for each cluster', '1');
    await setTo('Elastic clusters', 'How many more', '1');
    await setTo('Concurrency', 'Tasks that a cluster runs', '1');
    await setTo('Queue time limit', 'How long a task may queue', '0.2');
    await setTo('Suspend when idle', 'Seconds without a task', '');
    await screen.pick(SETTING, 'Weekly schedule');
    await screen.pick('On which days', 'Weekends off');
    await screen.answer('When to suspend', '19:30');
    await screen.answer('When to start', '');
    await screen.answer('The time zone', 'Asia/Tokyo');
    await screen.prompt.getByText('suspend FRI at 19:30, Asia/Tokyo').waitFor();
    await editor.screenshot('engine-settings');
    await screen.pick(SETTING, 'Create');
    await engine('Suspended · 1–2 clusters of 1 CU').waitFor();
    const { schedule, suspendAfterIdleSeconds } = parseConfig(configText()).engines.etl ?? {};
    assert.deepEqual(schedule, { suspend: '30 19 * * FRI', timeZone: 'Asia/Tokyo' });
    assert.equal(suspendAfterIdleSeconds, null);
    assert.match(configText(), /Shared with the team/);
  });

  it('edits it, after asking to save an unsaved lakedeck.json', async () => {
    await editor.openFile('lakedeck.json');
    await screen.page.keyboard.type('// Unsaved\n');
    await screen.chooseFromMenu(engine('Suspended'), 'Edit Engine…');
    await screen.clickInDialog('Save and Continue');
    await screen.pick(SETTING, 'Weekly schedule');
    await screen.pick('On which days', 'No schedule');
    await screen.pick(SETTING, 'Auto-resume');
    await screen.pick('May a task wake it?', 'Off');
    await screen.pick(SETTING, 'Save');
    await eventually(() => assert.match(configText(), /Unsaved.*"autoResume": false/s));
    assert.doesNotMatch(configText(), /schedule/);
  });

  it('runs a file on the engine picked in the status bar, and offers to start it', async () => {
    await editor.openFile('a.sql');
    await switchEngine('public', 'etl');
    await statusItem('etl').waitFor();
    await editor.runCommand('Lakedeck: Run File');
    await screen.notification('autoResume is off').getByRole('button', { name: 'Start' }).click();
    await engine('Running').waitFor();
    await screen.runSql("CREATE TEMP TABLE t AS SELECT current_setting('threads') + 40 AS n; FROM t");
    await showsText(screen.cell(0, 0), '41');
    await screen.treeItem(/etl-1.*[\d.]+ MB · resident · held by a\.sql/).waitFor();
  });

  it('asks before a switch drops temporary tables', async () => {
    await switchEngine('etl', 'public');
    await dialog('temporary tables and settings of a.sql').waitFor();
    await screen.clickInDialog('Switch');
    await screen.treeItem('held by a.sql').waitFor({ state: 'hidden' });
    await switchEngine('public', 'etl');
  });

  it('shows the new rows of a statement that runs again after its cluster is killed', async () => {
    await screen.runSql('SELECT range, random() FROM range(100000000000)');
    await screen.summaryMatches(/rows so far/);
    const before = await screen.cell(0, 1).textContent();
    const [, pid] = /pid (\d+)/.exec(await screen.treeItem(/etl-1.*1\/1/).innerText()) ?? [];
    process.kill(Number(pid), 'SIGKILL');
    await eventually(async () => assert.notEqual(await screen.cell(0, 1).textContent(), before));
    assert.equal(await screen.results.locator('.grid').count(), 1);
    await screen.results.locator('footer').getByText('Cancel').click();
    await screen.summaryMatches(/^Cancelled after/);
  });

  it('scales out for a queued task, and opens a running task’s monitor', async () => {
    await screen.runSql(ENDLESS);
    await screen.summaryMatches(/^Running/);
    await editor.openFile('b.sql');
    await switchEngine('public', 'etl');
    await editor.runCommand('Lakedeck: Run File');
    await showsText(screen.cell(0, 0), 'second');
    await screen.treeItem(/etl-3.*elastic.*held by rows on screen/).waitFor();
    await editor.runCommand('Lakedeck: Clear Results');
    await screen.treeItem('a.sql: 1. SELECT').click();
    await screen.sheet.getByText('engine etl').waitFor();
  });

  it('marks a broken lakedeck.json at its place, while the work goes on', async () => {
    const good = configText();
    writeFileSync(configFile(), good.replace('"size": 1', '"size": 0'));
    await screen.treeItem('lakedeck.json has an error').click();
    await screen.page.locator('.squiggly-error').waitFor();
    const line = good.split('\n').findIndex((text) => text.includes('"size"')) + 1;
    await screen.page.getByText(new RegExp(`Ln ${line}, Col \\d+ \\(1 selected\\)`)).waitFor();
    await screen.treeItem('a.sql: 1. SELECT').waitFor();
    await editor.screenshot('engines-broken-file');
    writeFileSync(configFile(), good);
    await screen.treeItem('lakedeck.json has an error').waitFor({ state: 'hidden' });
  });

  it('takes a change made by hand, and scales in once the load is low', async () => {
    writeFileSync(configFile(), configText().replace('"maxConcurrency": 1', '"maxConcurrency": 5'));
    await screen.treeItem(/etl-2.*1\/5/).waitFor();
    await screen.treeItem('etl-3').waitFor({ state: 'hidden' });
    await screen.treeItem('a.sql: 1. SELECT').click();
    await screen.sheet.getByText('engine etl').waitFor();
    await screenshotInBothThemes('engines-scaled');
  });

  it('asks before suspending under a running task, and says why the run stopped', async () => {
    await screen.chooseFromMenu(engine('Running'), 'Suspend Engine');
    await dialog('This stops 1 running task.').waitFor();
    await screen.clickInDialog('Suspend');
    await screen.results.getByRole('alert').getByText('The engine etl was suspended.').waitFor();
    await engine('Suspended').waitFor();
    await screen
      .treeItem(/etl-\d/)
      .first()
      .waitFor({ state: 'hidden' });
  });

  it('shows the figures of the command line in the dashboard, and explains the scaling', async () => {
    await editor.runCommand('View: Toggle Panel Visibility');
    await editor.runCommand('File: Save All Files');
    await editor.runCommand('View: Close All Editors');
    await screen.chooseFromMenu(engine('Suspended'), 'Open Engine Dashboard');
    await screen.sheet.getByText(/Scaled out to 2, adding etl-3\. 1 task queued/).waitFor();
    await screen.sheet.getByText('Nobody is charged').waitFor();
    await screen.sheet.getByRole('img', { name: 'Clusters: 0 now, at most 2' }).waitFor();
    assert.ok((await screen.sheet.locator('.decision-marks path').count()) > 0);
    const { stdout } = await lakedeck(['usage', '--format', 'jsonl'], { cwd: folder });
    const usage = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line) as EngineUsage);
    await showsText(tile('This engine'), formatDollars(usage.find((used) => used.engine === 'etl')?.cost ?? NaN));
    await screen.sheet.locator('.decision-marks path').first().hover({ force: true });
    await screenshotInBothThemes('dashboard');
    await screen.sheet.getByRole('button', { name: '7 days' }).press('Enter');
    await screen.sheet.getByRole('button', { name: '7 days', pressed: true }).waitFor();
    await screen.sheet.getByRole('img', { name: 'Load: 0% now, at most 100%' }).waitFor();
    await screen.sheet.getByRole('img', { name: 'Clusters: 0 now, at most 2' }).waitFor();
  });

  it('isolates the engine when the budget is spent, and Top Up brings it back', async () => {
    await screen.sheet.getByRole('button', { name: 'Set Budget…' }).click();
    await screen.answer('The budget, in dollars', '0');
    await engine('Isolated · The budget is spent').waitFor();
    await screen.sheet.getByText('of a budget of $0.00').waitFor();
    await editor.screenshot('dashboard-isolated');
    await screen.notification('private engines are isolated').getByRole('button', { name: 'Top Up…' }).click();
    await screen.answer('Dollars to add', '5');
    await engine('Running').waitFor();
    const { budget = 0 } = parseConfig(configText());
    assert.ok(budget > 5 && budget < 5.1, `${budget} should be what was spent, and 5 more`);
  });

  it('prices past usage by an edited rate card', async () => {
    await screen.sheet.getByLabel('Engine', { exact: true }).selectOption('public');
    await showsText(tile('Counted as'), '34.0 MB');
    await screen.sheet.getByRole('button', { name: 'Edit Rate Card…' }).click();
    await setTo('Least MB a task', 'The least that a task', '100');
    await screen.pick(SETTING, 'Save');
    await showsText(tile('Counted as'), '100.0 MB');
  });

  it('runs a transfer file on the engine of its lens', async () => {
    await editor.openFile('copy.transfer.json');
    await screen.lens('Engine: public').click();
    await screen.pick('Which engine runs', 'etl');
    await screen.lens('Engine: etl').waitFor();
    await screen.lens('Run').click();
    await screen.sheet.getByText(/Completed.*engine etl/).waitFor();
  });

  it('lists queued tasks, and asks before a lower budget stops them', async () => {
    writeFileSync(configFile(), configText().replace(/("elasticClusters":) 1(.*"maxConcurrency":) 5/s, '$1 0$2 1'));
    await engine('Running · 1 cluster').waitFor();
    await editor.openFile('a.sql');
    await editor.runCommand('Lakedeck: Run File');
    await screen.treeItem('a.sql: 1. SELECT').waitFor();
    await editor.runCommand('Lakedeck: Transfer Data…');
    await screen.pick('What to load?', 'in.parquet', 'in.parquet');
    await screen.pick('Where to?', 'File or folder');
    await screen.answer('The path to write', 'later.csv');
    await screen.answer('Field mapping', '');
    await screen.pick('Ready', 'Run');
    await screen.pick('Which engine runs it?', 'etl');
    await screen.treeItem(/Queue.*1 queued/).waitFor();
    await editor.screenshot('engines-queue');
    await editor.runCommand('Lakedeck: Set Budget…');
    await screen.answer('The budget, in dollars', '0');
    await dialog('This stops 1 running task and 1 queued.').waitFor();
    await screen.clickInDialog('Isolate');
    await screen.notification('The engine etl is isolated').getByRole('button', { name: 'Top Up…' }).waitFor();
  });

  it('resumes the stopped transfer on another engine', async () => {
    await screen.chooseFromMenu(screen.treeItem(/later\.csv.*Cancelled/), 'Resume on Engine…');
    await screen.pick('Which engine loads the rest?', 'public');
    await screen.sheet.getByText(/Completed.*engine public/).waitFor();
    assert.equal(readFileSync(path.join(folder, 'later.csv'), 'utf8'), 'range\n0\n1\n2\n');
    await editor.runCommand('Notifications: Clear All Notifications');
  });

  it('keeps the engine of an untitled file when it is saved', async () => {
    await editor.runCommand('Lakedeck: New SQL Query');
    await switchEngine('public', 'etl');
    await screen.setText('SELECT 7');
    await editor.runCommand('File: Save');
    await screen.chooseFile('Save As', path.join(folder, 'new.sql'));
    await screen.page.locator('.tab.active', { hasText: 'new.sql' }).waitFor();
    await statusItem('etl').waitFor();
  });

  it('remembers a file’s engine through a rename and a restart', async () => {
    await editor.openFile('b.sql');
    await editor.runCommand('File: Reveal Active File in Explorer View');
    await screen.chooseFromMenu(screen.treeItem('b.sql'), 'Rename...');
    await screen.page.locator('.explorer-item input').fill('c.sql');
    await screen.page.keyboard.press('Enter');
    await screen.page.locator('.tab.active', { hasText: 'c.sql' }).waitFor();
    await statusItem('etl').waitFor();
    await Promise.all([screen.page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
    await statusItem('etl').waitFor();
  });

  it('deletes the engine, and then asks which one runs its file', async () => {
    await editor.runCommand('Lakedeck: Delete Engine…');
    await screen.pick('Which engine?', 'etl');
    await screen.clickInDialog('Delete');
    await eventually(() => assert.deepEqual(parseConfig(configText()).engines, {}));
    await editor.runCommand('Lakedeck: Run File');
    await screen.pick('The engine etl is no longer in lakedeck.json', 'public');
    await showsText(screen.cell(0, 0), 'second');
    await statusItem('public').waitFor();
  });

  it('raised no error in its pages, and broke none of their policy', () => {
    assert.deepEqual(pageErrors, []);
  });
});
