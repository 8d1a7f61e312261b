import { runTests } from '@vscode/test-electron';
import * as esbuild from 'esbuild';
import { mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { nodeBundle } from '../../scripts/build';
import { findDesktopVscode } from '../../scripts/programs/vscode';
import { createEditorProfile } from '../../scripts/servers/editor-profile';
import { atExit, removeFolder, tempFolder } from '../../scripts/support/cleanup';
import { openInBrowser } from './browser';
import type { HostResult } from './host-entry';

export interface HostOptions {
  developmentPath: string;
  /** Mocha suites that may import `vscode`. */
  files: string[];
  /** Added to the extension host's environment. */
  env?: Record<string, string>;
}

interface HostRun extends HostOptions {
  folder: string;
  testsPath: string;
}

/** Runs suites inside a real extension host, on an empty workspace: desktop VS Code's if possible, else code-server's. */
export async function runInExtensionHost(options: HostOptions): Promise<HostResult[]> {
  const output = outputFolder(options.developmentPath);
  const resultsFile = path.join(output, 'results.json');
  const run = { ...options, folder: tempFolder('workspace'), testsPath: path.join(output, 'suites.js') };
  await bundleSuites(run, resultsFile);

  const desktop = await findDesktopVscode();
  await (desktop ? runOnDesktop(run, desktop.path) : runInCodeServer(run));
  return JSON.parse(readFileSync(resultsFile, 'utf8')) as HostResult[];
}

/** Only code inside the extension's folder shares the extension's `vscode` object. */
function outputFolder(developmentPath: string): string {
  const parent = path.join(developmentPath, '.vscode-test');
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(path.join(parent, 'host-'));
  atExit(() => removeFolder(folder));
  return folder;
}

async function bundleSuites({ files, testsPath }: HostRun, resultsFile: string): Promise<void> {
  const requires = files.map((file) => `require(${JSON.stringify(file)});`).join('');
  const contents = `
    import { runSuites } from './host-entry';
    export const run = () => runSuites(() => { ${requires} }, ${JSON.stringify(resultsFile)});`;
  // Mocha reads files beside its own, so it stays out of the bundle.
  const mocha = require.resolve('mocha');
  await esbuild.build({
    ...nodeBundle,
    stdin: { contents, resolveDir: __dirname },
    bundle: true,
    outfile: testsPath,
    plugins: [
      {
        name: 'installed-mocha',
        setup: (build) => build.onResolve({ filter: /^mocha$/ }, () => ({ path: mocha, external: true })),
      },
    ],
  });
}

async function runOnDesktop(run: HostRun, application: string): Promise<void> {
  await runTests({
    vscodeExecutablePath: application,
    extensionDevelopmentPath: run.developmentPath,
    extensionTestsPath: run.testsPath,
    extensionTestsEnv: run.env,
    launchArgs: [run.folder, ...createEditorProfile().args],
  });
}

async function runInCodeServer(run: HostRun): Promise<void> {
  const session = await openInBrowser(run, async (page, url) => {
    const log: string[] = [];
    let exit: (code: number) => void;
    const exited = new Promise<number>((resolve) => (exit = resolve));
    // The workbench calls these two when it runs extension tests.
    await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => log.push(args.join(' ')));
    await page.exposeFunction('codeAutomationExit', (code: number) => exit(code));
    page.on('crash', () => exit(1));
    await page.goto(url, { timeout: 90_000 });

    const code = await exited;
    if (code !== 0 || process.env.LAKEDECK_TEST_HOST_LOG) console.error(log.join('\n'));
    if (code !== 0) throw new Error(`The extension host ended with code ${code}. Its log is above.`);
  });
  await session.close();
}
