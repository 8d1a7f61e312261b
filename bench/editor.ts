import { DuckDBInstance } from '@duckdb/node-api';
import assert from 'node:assert/strict';
import path from 'node:path';
import type { Frame, FrameLocator } from 'playwright-core';
import { Screen } from '../test/editor/screen';
import { builtVsix, openEditor } from '../test/support/editor';
import { folderWith } from '../test/support/folders';
import { ended, writeLongRun, writeRun } from '../test/editor/run-logs';
import { median, seconds, type Measurement } from './measurement';

const LARGE_ROWS = 100_000_000;
const WARM_UP_RUNS = 3;
const TIMED_RUNS = 15;
const ACTIVATIONS = 5;
const WIDE_COLUMNS = 2000;
const TASKS = 10_000;
const OLD_RUNS = 5000;
const FRAMES = 120;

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
      'Jump to a far row of a result with 2,000 columns': await measureWideJump(screen),
      ...(await measureMonitor(screen, folder)),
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

async function measureWideJump(screen: Screen): Promise<number> {
  const columns = Array.from({ length: WIDE_COLUMNS }, (_, place) => `i + ${place} AS c${place}`);
  await screen.runSql(`SELECT ${columns.join(', ')}\nFROM range(10000) t(i)`);
  await screen.summaryMatches(/^10,000 rows ·/, 120_000);
  await screen.results.locator('input[placeholder="Go to row"]').fill('7051');
  const frame = await frameOf(screen.results);
  await frame.evaluate(`addEventListener('keydown', () => (window.pressedAt = Date.now()), true)`);
  return timeKey(screen, 'Enter', '[row-index="7050"] [col-id="0"]', '7050', frame);
}

/** Opens the log of a long run, then zooms its timeline and scrolls its tasks in every frame. */
async function measureMonitor(screen: Screen, folder: string): Promise<Record<string, number>> {
  writeLongRun(folder, TASKS);
  for (let run = 0; run < OLD_RUNS; run++) writeRun(folder, `20200101T${run}`, {}, [ended()]);
  const item = screen.treeItem('A long run');
  const listing = await seconds(async () => {
    await screen.page.getByRole('tab', { name: 'Lakedeck' }).click();
    await item.waitFor();
  });
  const opening = await seconds(async () => {
    await item.click();
    await screen.sheet.locator('header.completed').waitFor();
  });
  const frame = await frameOf(screen.sheet);
  const frameTimes = await frame.evaluate<number[]>(`(async () => {
    const times = [];
    for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < ${FRAMES}; frame++) {
      const deltaY = frame < ${FRAMES / 2} ? -10 : 10;
      document.querySelector('canvas').dispatchEvent(new WheelEvent('wheel', { deltaY, ctrlKey: true }));
      document.querySelector('[role="listbox"]').scrollTop += 1000;
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  })()`);
  return {
    'Runs tree of 5,000 logs, from click to rows': listing * 1000,
    'Monitor of 10,000 tasks, from click to drawn': opening * 1000,
    'Its frames while zooming and scrolling (median)': median(frameTimes),
    'Its slowest frame': Math.max(...frameTimes),
  };
}

async function frameOf(page: FrameLocator): Promise<Frame> {
  const frame = await (await page.locator('body').elementHandle())?.ownerFrame();
  assert.ok(frame, 'The page is not loaded.');
  return frame;
}

/** From a key press to the end of the first frame in which `selector` shows `text`. */
async function timeKey(
  screen: Screen,
  key: string,
  selector: string,
  text: string,
  focused = screen.page.mainFrame(),
): Promise<number> {
  const frame = await frameOf(screen.results);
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
  return paintedAt - (await focused.evaluate<number>('window.pressedAt'));
}

/** The editor's own figure, for loading the code and calling `activate`, when a new window opens a SQL file. */
async function measureActivation({ editor, page }: Screen): Promise<number> {
  const times = [];
  await editor.runCommand('View: Toggle Panel Visibility');
  await editor.runCommand('View: Show Explorer');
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
