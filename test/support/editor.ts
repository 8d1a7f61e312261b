import path from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { packageVsix } from '../../scripts/package';
import type { CodeServerOptions } from '../../scripts/servers/code-server';
import { tempFolder } from '../../scripts/support/cleanup';
import { once } from '../../scripts/support/once';
import { projectRoot } from '../../scripts/support/paths';
import { openInBrowser, type BrowserSession } from './browser';

export type EditorOptions = Omit<CodeServerOptions, 'testsPath' | 'password'>;

const startTimeLimitMs = 90_000;
const pickTimeLimitMs = 30_000;

/** Lakedeck's VSIX, packed once for the whole run. */
export const builtVsix = once(() => packageVsix(tempFolder('vsix')));

/** Opens a real editor on `folder`. Call it in `beforeOrSkip`, and close it in `after`. */
export async function openEditor(options: EditorOptions): Promise<Editor> {
  const session = await openInBrowser(options, async (page, url) => {
    await page.goto(url, { timeout: startTimeLimitMs });
    await page.locator('.explorer-folders-view').waitFor({ timeout: startTimeLimitMs });
  });
  return new Editor(session);
}

export class Editor {
  readonly page: Page;
  /** Holds the settings, the installed extensions and the logs. */
  readonly profileFolder: string;
  private readonly quickInput: Locator;

  constructor(private readonly session: BrowserSession) {
    this.page = session.page;
    this.profileFolder = session.profileFolder;
    this.quickInput = this.page.locator('.quick-input-widget');
  }

  /** Runs a command by its whole title in the palette, such as 'View: Close All Editors'. */
  async runCommand(title: string): Promise<void> {
    await this.pickFromPalette(`>${title}`, title);
  }

  /** Opens a file by its path in the workspace, and leaves the cursor in it. */
  async openFile(name: string): Promise<void> {
    const fileName = path.basename(name);
    await this.pickFromPalette(name, fileName);
    const tab = this.page.locator('.editor-group-container.active .tab.active', { hasText: fileName });
    await tab.waitFor();
    await this.page.locator('.editor-group-container.active .monaco-editor.focused').waitFor();
  }

  /** The page inside a webview: by default the only one showing. */
  webview(index?: number): FrameLocator {
    const frames = this.page.locator('iframe.webview.ready:visible');
    return (index === undefined ? frames : frames.nth(index)).contentFrame().frameLocator('#active-frame');
  }

  /** Saves test-results/<name>.png and returns its path. */
  async screenshot(name: string): Promise<string> {
    const file = path.join(projectRoot, 'test-results', `${name}.png`);
    await this.page.screenshot({ path: file });
    return file;
  }

  close(): Promise<void> {
    return this.session.close();
  }

  /** The palette lists what it knew when it opened, so it is reopened until a starting extension has added its part. */
  private async pickFromPalette(text: string, label: string): Promise<void> {
    const input = this.quickInput.locator('.quick-input-box input');
    const item = this.quickInput.locator('.label-name').filter({ hasText: exactly(label) });
    const deadline = Date.now() + pickTimeLimitMs;
    for (;;) {
      try {
        await this.page.keyboard.press('F1');
        await input.fill(text, { timeout: 2000 });
        await item.first().waitFor({ timeout: 3000 });
        break;
      } catch (error) {
        if (Date.now() > deadline) throw new Error(`The palette does not offer "${label}".`, { cause: error });
        await this.page.keyboard.press('Escape');
      }
    }
    await item.first().click();
  }
}

function exactly(text: string): RegExp {
  return new RegExp(`^${text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')}$`);
}
