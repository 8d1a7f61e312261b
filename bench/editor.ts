import { DuckDBInstance } from '@duckdb/node-api';
import assert from 'node:assert/strict';
import path from 'node:path';
import { Screen } from '../test/editor/screen';
import { builtVsix, openEditor } from '../test/support/editor';
import { folderWith } from '../test/support/folders';

export interface Measurement {
  name: string;
  value: number;
  unit: string;
}

const LARGE_ROWS = 100_000_000;
const WARM_UP_RUNS = 3;
const TIMED_RUNS = 15;
const ACTIVATIONS = 5;

/** Times the installed extension in code-server, as its user would see it. */
export async function measureEditor(): Promise<Measurement[]> {
  const folder = folderWith({ 'bench.sql': '' });
  await writeLargeFile(path.join(folder, 'large.parquet'));
  const editor = await openEditor({ folder, vsix: await builtVsix(), settings: { 'editor.quickSuggestions': false } });
  try {
    const screen = new Screen(editor);
    await editor.openFile('bench.sql');
    await editor.runCommand('Results: Focus on Results View');
    await screen.results.locator('.message').waitFor();
    // The clock is the browser's own, so that the driver's delays don't count.
    await editor.page.evaluate(`addEventListener('keydown', () => (window.pressedAt = Date.now()), true)`);

    const figures = {
      'Key press to painted rows, beyond the query (median)': await measureOverhead(screen),
      'First rows of SELECT * over 100 million rows': await measureFirstRows(screen),
      'Cancel, from key press to stopped': await measureCancel(screen),
      'Activation (median)': await measureActivation(screen),
    };
    return Object.entries(figures).map(([name, value]) => ({ name, value, unit: 'ms' }));
  } finally {
    await editor.close();
  }
}

async function writeLargeFile(file: string): Promise<void> {
  const database = await DuckDBInstance.create();
  const connection = await database.connect();
  const columns = `i AS id, DATE '2020-01-01' + (i % 2000)::INT AS day, (i % 9973 / 100)::DECIMAL(9, 2) AS amount,
    ['red', 'green', 'blue'][i % 3 + 1] AS colour`;
  await connection.run(`COPY (SELECT ${columns} FROM range(${LARGE_ROWS}) t(i)) TO $1 (FORMAT parquet)`, [file]);
  connection.closeSync();
  database.closeSync();
}

async function measureOverhead(screen: Screen): Promise<number> {
  const overheads = [];
  for (let run = 0; run < WARM_UP_RUNS + TIMED_RUNS; run++) {
    await screen.setText(
      `SELECT 'run ${run}' AS run, i, i / 7 AS ratio, md5(i::TEXT), current_date FROM range(100) t(i)`,
    );
    const total = await timeKey(screen, 'ControlOrMeta+Enter', '.ag-cell[col-id="0"]', `run ${run}`);
    await screen.summaryMatches(/^100 rows ·/);
    const [, amount, unit] = /([\d.]+) (m?s)$/.exec(await screen.results.locator('.summary').innerText()) ?? [];
    if (run >= WARM_UP_RUNS) overheads.push(total - Number(amount) * (unit === 's' ? 1000 : 1));
  }
  return median(overheads);
}

async function measureFirstRows(screen: Screen): Promise<number> {
  await screen.setText("SELECT * FROM 'large.parquet'");
  return timeKey(screen, 'ControlOrMeta+Enter', '.ag-cell[col-id="3"]', 'red');
}

/** Cancels the query that `measureFirstRows` has left running. */
function measureCancel(screen: Screen): Promise<number> {
  return timeKey(screen, 'ControlOrMeta+Shift+Backspace', '.summary', 'Cancelled');
}

/** From a key press to the end of the first frame in which `selector` shows `text`. */
async function timeKey(screen: Screen, key: string, selector: string, text: string): Promise<number> {
  const handle = await screen.results.locator('body').elementHandle();
  const frame = await handle?.ownerFrame();
  assert.ok(frame, 'The results page is not loaded.');
  await frame.evaluate(`void (window.painted = new Promise((resolve) => {
    const look = () => {
      if (!document.querySelector(${JSON.stringify(selector)})?.textContent.startsWith(${JSON.stringify(text)})) {
        return requestAnimationFrame(look);
      }
      setTimeout(() => resolve(Date.now()));
    };
    requestAnimationFrame(look);
    setTimeout(() => resolve(NaN), 30000);
  }))`);
  // The editor is still colouring the new text and placing its lens.
  await screen.page.waitForTimeout(500);
  await screen.page.keyboard.press(key);
  const paintedAt = await frame.evaluate<number>('window.painted');
  assert.ok(paintedAt, `The results page never showed "${text}".`);
  return paintedAt - (await screen.page.evaluate<number>('window.pressedAt'));
}

/** The editor's own figure, for loading the code and calling `activate`, when a new window opens a SQL file. */
async function measureActivation({ editor, page }: Screen): Promise<number> {
  const times = [];
  await editor.runCommand('View: Toggle Panel Visibility');
  for (let run = 0; run < ACTIVATIONS; run++) {
    await editor.runCommand('View: Close All Editors');
    await Promise.all([page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
    await page.locator('.explorer-folders-view').waitFor();
    // The window's own start-up would compete for the processor.
    await page.waitForTimeout(3000);
    await editor.openFile('bench.sql');
    await page.locator('.codelens-decoration a').first().waitFor();
    await editor.runCommand('Developer: Show Running Extensions');
    const row = page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Lakedeck' });
    times.push(Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())?.[1]));
  }
  return median(times);
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}
