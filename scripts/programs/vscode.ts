import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { once } from '../support/once';
import { toolsFolder } from '../support/paths';
import { findOnPath, type Program } from './program';

/** Where the application is, from the `code` launcher, on Linux, Windows and macOS. */
const applicationPlaces = ['../code', '../Code.exe', '../../../MacOS/Code', '../../../MacOS/Electron'];

/** Desktop VS Code, if there is a screen to show it on. It is downloaded only when LAKEDECK_DOWNLOAD_VSCODE is set. */
export const findDesktopVscode = once(async (): Promise<Program | undefined> => {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;

  if (process.env.LAKEDECK_DOWNLOAD_VSCODE) {
    return { path: await downloadAndUnzipVSCode({ cachePath: path.join(toolsFolder, 'vscode') }) };
  }

  // The launcher returns at once and drops the exit code, so the application itself is needed.
  const launcher = findOnPath('code');
  if (!launcher) return undefined;
  const folder = path.dirname(realpathSync(launcher));
  const application = applicationPlaces.map((place) => path.resolve(folder, place)).find((file) => existsSync(file));
  return application ? { path: application } : undefined;
});
