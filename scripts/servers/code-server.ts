import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { findCodeServer } from '../programs/code-server';
import { run } from '../support/run';
import { createEditorProfile, type Settings } from './editor-profile';
import { freePort, loopback, ServerProcess } from './server-process';

export interface CodeServerOptions {
  /** The workspace to open. */
  folder: string;
  /** An extension to install. */
  vsix?: string;
  /** The folder of an extension to load as it is. */
  developmentPath?: string;
  /** A module whose `run()` the extension host calls. */
  testsPath?: string;
  settings?: Settings;
  /** Added to the extension host's environment. */
  env?: NodeJS.ProcessEnv;
  /** Leaves workspace trust on, so the folder opens in Restricted Mode. */
  untrusted?: boolean;
  /** Asked for at login. Without one, anyone on this machine may use the editor. */
  password?: string;
}

export interface CodeServer {
  /** Opens the workspace with the extension loaded. */
  url: string;
  /** Holds the settings, the extensions and the logs. */
  profileFolder: string;
  stop(): Promise<void>;
}

/** Starts code-server on loopback with a throwaway profile. */
export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const program = await findCodeServer();
  const profile = createEditorProfile({ 'security.workspace.trust.startupPrompt': 'never', ...options.settings });

  // Without a file of its own, code-server reads and writes one in the user's home.
  const config = path.join(profile.folder, 'config.yaml');
  const login = options.password ? { auth: 'password', password: options.password } : { auth: 'none' };
  await writeFile(config, JSON.stringify(login));
  const args = [...program.args, ...profile.args, '--config', config];
  const env = {
    EXTENSIONS_GALLERY: '{}',
    XDG_DATA_HOME: profile.folder,
    // Inside an editor's terminal, this would hand the arguments to that editor.
    VSCODE_IPC_HOOK_CLI: undefined,
    ...options.env,
  };

  if (options.vsix) {
    await run(program.path, [...args, '--install-extension', options.vsix], { env: { ...process.env, ...env } });
  }

  const address = `${loopback}:${await freePort()}`;
  args.push('--bind-addr', address, '--ignore-last-opened');
  args.push('--disable-telemetry', '--disable-update-check', '--disable-proxy');
  if (!options.untrusted) args.push('--disable-workspace-trust');

  const server = new ServerProcess({ path: program.path, env }, args, path.join(profile.folder, 'server.log'));
  await server.waitUntilReady(() => fetch(`http://${address}/healthz`));
  return { url: workbenchUrl(address, options), profileFolder: profile.folder, stop: () => server.end('SIGKILL') };
}

function workbenchUrl(address: string, { folder, developmentPath, testsPath }: CodeServerOptions): string {
  const remote = (file: string) => `vscode-remote://${address}${pathToFileURL(file).pathname}`;
  const payload = [];
  if (developmentPath) payload.push(['extensionDevelopmentPath', remote(developmentPath)]);
  if (testsPath) payload.push(['extensionTestsPath', remote(testsPath)]);
  return `http://${address}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(JSON.stringify(payload))}`;
}
