import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { ifAvailable } from '../programs/program';
import { findDesktopVscode } from '../programs/vscode';
import { startCodeServer } from '../servers/code-server';
import { createEditorProfile } from '../servers/editor-profile';
import { projectRoot } from '../support/paths';
import { runInForeground } from '../support/run';
import { examplesFolder } from './cli';

/** Opens examples/ with the extension loaded and a throwaway profile, and returns when the user is done. */
export async function openExampleInEditor(): Promise<void> {
  const desktop = await findDesktopVscode();
  await (desktop ? openOnDesktop(desktop.path) : openInCodeServer());
}

async function openOnDesktop(application: string): Promise<void> {
  console.log('Opening VS Code. Close its window to finish.');
  const args = [
    ...createEditorProfile().args,
    '--disable-workspace-trust',
    `--extensionDevelopmentPath=${projectRoot}`,
    examplesFolder,
    path.join(examplesFolder, 'orders.sql'),
  ];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const code = await runInForeground(application, args, { stdio: 'ignore', env });
  if (code !== 0) throw new Error(`${application} ended with exit code ${code}.`);
}

async function openInCodeServer(): Promise<void> {
  // The editor has a terminal, so other users of this machine must be kept out.
  const password = randomBytes(9).toString('hex');
  const server = await ifAvailable(startCodeServer({ folder: examplesFolder, developmentPath: projectRoot, password }));
  if (!server) {
    console.log('Found neither VS Code nor code-server. `npm run package` makes a VSIX to install elsewhere.');
    return;
  }

  console.log(`Open this address, log in with ${password}, and run orders.sql:\n\n  ${server.url}\n`);
  console.log('Press Enter to finish.');
  const input = createInterface({ input: process.stdin });
  await Promise.race([once(input, 'line'), once(input, 'close')]);
  input.close();
}
