import assert from 'node:assert/strict';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import type { Editor } from '../support/editor';
import { eventually } from '../support/eventually';

/** The parts of the window that Lakedeck uses, as a user works them. */
export class Screen {
  readonly page: Page;
  readonly results: FrameLocator;
  readonly prompt: Locator;

  constructor(readonly editor: Editor) {
    this.page = editor.page;
    this.results = this.page
      .frameLocator('iframe.webview.ready[src*="purpose=webviewView"]:visible')
      .frameLocator('#active-frame');
    this.prompt = this.page.locator('.quick-input-widget');
  }

  /** Replaces the text of the open file. */
  async setText(text: string): Promise<void> {
    await this.editor.runCommand('View: Focus Active Editor Group');
    await this.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    // Pasted, since typing would close quotes and brackets twice.
    await this.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.page.keyboard.press('ControlOrMeta+v');
    await this.page
      .locator('.editor-instance .view-line', { hasText: text.split('\n').at(-1)?.slice(0, 40) })
      .first()
      .waitFor();
  }

  async runSql(text: string): Promise<void> {
    await this.setText(text);
    await this.page.keyboard.press('ControlOrMeta+Shift+Enter');
  }

  /** Rows count from the top of the grid's window, and both from 0. */
  cell(row: number, column: number): Locator {
    return this.results.locator(`[row-index="${row}"] [col-id="${column}"]`);
  }

  async summaryMatches(pattern: RegExp, limitMs?: number): Promise<void> {
    await eventually(async () => assert.match(await this.results.locator('.summary').innerText(), pattern), limitMs);
  }

  async goToRow(row: number): Promise<void> {
    const field = this.results.locator('input[placeholder="Go to row"]');
    await field.fill(String(row));
    await field.press('Enter');
  }

  clipboard(): Promise<string> {
    return this.page.evaluate<string>('navigator.clipboard.readText()');
  }

  treeItem(text: string | RegExp): Locator {
    return this.page.locator('.part.sidebar .monaco-list-row', { hasText: text });
  }

  async chooseFromMenu(item: Locator, label: string | RegExp): Promise<void> {
    await item.click({ button: 'right' });
    await this.clickMenuItem(label);
  }

  async clickMenuItem(label: string | RegExp): Promise<void> {
    // A menu ignores a click that comes right after it opens.
    await this.page.getByRole('menuitem', { name: label }).click({ delay: 200 });
  }

  /** Waits for a question, by its prompt or placeholder. */
  async question(text: string): Promise<void> {
    const asked = this.prompt.locator('.quick-input-message', { hasText: text });
    await asked.or(this.prompt.getByPlaceholder(text)).filter({ visible: true }).first().waitFor();
  }

  async answer(question: string, text: string): Promise<void> {
    await this.question(question);
    await this.prompt.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** With `typed`, types that first. */
  async pick(question: string, label: string, typed?: string): Promise<void> {
    await this.question(question);
    if (typed) await this.prompt.locator('.quick-input-box input').fill(typed);
    await this.prompt
      .locator('.label-name')
      .filter({ hasText: new RegExp(`^\\s*${escaped(label)}$`) })
      .click();
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  /** Answers the editor's own dialog for opening or saving a file. */
  async chooseFile(title: string, file: string): Promise<void> {
    await this.prompt.locator('.quick-input-title', { hasText: title }).waitFor();
    await this.prompt.locator('.monaco-list-row').first().waitFor();
    const input = this.prompt.locator('.quick-input-box input');
    // The dialog rewrites its field while it lists a folder.
    await eventually(async () => {
      await input.fill(file);
      await this.page.waitForTimeout(400);
      assert.equal(await input.inputValue(), file);
    });
    await this.prompt.getByRole('button', { name: 'OK' }).click();
  }

  lens(title: string): Locator {
    return this.page.locator('.codelens-decoration a', { hasText: new RegExp(`^\\s*${title}$`) }).first();
  }

  /** The page of the monitor or the visual editor, whichever is showing. */
  get sheet(): FrameLocator {
    const frame = 'iframe.webview.ready:not([src*="purpose=webviewView"]):visible';
    return this.page.frameLocator(frame).frameLocator('#active-frame');
  }

  /** Collects what Lakedeck's pages throw, log or are refused by their policy. */
  watchPageErrors(): string[] {
    const errors: string[] = [];
    const ours = /(results|monitor|transfer|dashboard)\.(js|css)/;
    this.page.on('console', (message) => {
      if (ours.test(message.location().url) || /Content Security Policy.*nonce-/.test(message.text()))
        errors.push(message.text());
    });
    this.page.on('pageerror', ({ stack = '' }) => ours.test(stack) && errors.push(stack));
    return errors;
  }

  async clickInDialog(label: string): Promise<void> {
    await this.page.locator('.monaco-dialog-box').getByRole('button', { name: label }).click();
  }
}

export async function showsText(locator: Locator, expected: string): Promise<void> {
  await eventually(async () => assert.equal(await locator.textContent(), expected));
}

function escaped(text: string): string {
  return text.replace(/[^\w\s]/g, '\\$&');
}
