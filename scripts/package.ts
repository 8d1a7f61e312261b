import { createVSIX } from '@vscode/vsce';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { name, version } from '../package.json';
import { build } from './build';
import { runMain } from './support/main';
import { projectRoot } from './support/paths';

/** The VSIX holds DuckDB's native library, so it suits one platform: the one that `npm ci` installed for. */
function currentTarget(): string {
  return `${existsSync('/etc/alpine-release') ? 'alpine' : process.platform}-${process.arch}`;
}

/** Builds the extension, packs it into `folder` and returns the VSIX's path. */
export async function packageVsix(folder = projectRoot): Promise<string> {
  await build();
  const target = currentTarget();
  const packagePath = path.join(folder, `${name}-${target}-${version}.vsix`);
  await createVSIX({
    cwd: projectRoot,
    packagePath,
    target,
    useYarn: false,
    skipLicense: true,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  return packagePath;
}

if (require.main === module) runMain(packageVsix);
