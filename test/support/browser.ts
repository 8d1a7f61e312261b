import { chromium, type Page } from 'playwright-core';
import { findChromium } from '../../scripts/programs/chromium';
import { startCodeServer, type CodeServerOptions } from '../../scripts/servers/code-server';

export interface BrowserSession {
  page: Page;
  profileFolder: string;
  close(): Promise<void>;
}

/** Starts code-server and shows it in headless Chromium. `open` takes the blank page to the workbench's URL. */
export async function openInBrowser(
  options: CodeServerOptions,
  open: (page: Page, url: string) => Promise<unknown>,
): Promise<BrowserSession> {
  const browser = await chromium.launch({
    executablePath: (await findChromium()).path,
    // The tests must not depend on the internet, nor wait for it.
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--disable-gpu', '--disable-quic'],
  });
  const server = await startCodeServer(options).catch(async (error: unknown) => {
    await browser.close();
    throw error;
  });
  const close = async () => {
    await browser.close();
    await server.stop();
  };

  try {
    const page = await browser.newPage({
      viewport: { width: 1400, height: 900 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await open(page, server.url);
    return { page, profileFolder: server.profileFolder, close };
  } catch (error) {
    await close();
    throw error;
  }
}
