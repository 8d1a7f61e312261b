import { once } from '../support/once';
import { installDebianPackages } from './debian';
import { findOnPath, ProgramUnavailable, type Program } from './program';

const find = () => process.env.CHROME_BIN ?? findOnPath('chromium', 'chromium-browser', 'google-chrome', 'chrome');

export const findChromium = once(async (): Promise<Program> => {
  if (!find()) await installDebianPackages(['chromium', 'fonts-dejavu-core']);
  const path = find();
  if (!path) throw new ProgramUnavailable('Chromium is not on PATH. Set CHROME_BIN to its place.');
  return { path };
});
