import * as esbuild from 'esbuild';
import { readFileSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { runMain } from './support/main';
import { cliPath, distFolder, projectRoot } from './support/paths';

const common: esbuild.BuildOptions = {
  absWorkingDir: projectRoot,
  bundle: true,
  minify: true,
  sourcemap: 'linked',
  write: false,
  logLevel: 'warning',
};

/** How Node code is bundled, in the product and in the extension-host tests. */
export const nodeBundle: esbuild.BuildOptions = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: ['vscode', '@duckdb/node-api'],
  // Its default UMD build hides its `require` calls from the bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  // parquetjs-lite assigns to undeclared variables, which throws once the bundle starts with "use strict".
  tsconfigRaw: { compilerOptions: { alwaysStrict: false } },
};

/** mysql2 is most of the code, and Node would parse it at every start. So it is one bundle that all load on first use. */
const mysqlApart: esbuild.Plugin = {
  name: 'mysql-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^mysql2$/ }, ({ kind }) =>
      kind === 'entry-point' ? undefined : { path: './mysql2.js', external: true },
    ),
};

function nodeProgram(name: string, entry: string): esbuild.BuildOptions {
  return { ...nodeBundle, entryPoints: { [name]: entry }, outdir: distFolder, plugins: [mysqlApart] };
}

/** A program with a process of its own, whose standard error the user reads. */
function standalone(name: string, entry: string): esbuild.BuildOptions {
  // esbuild keeps an entry's own shebang, and a second one is a syntax error.
  const hasShebang = readFileSync(path.join(projectRoot, entry), 'utf8').startsWith('#!');
  // parquetjs-lite calls `new Buffer`, which Node only warns about outside node_modules, as in a bundle.
  const js = `${hasShebang ? '' : '#!/usr/bin/env node\n'}process.noDeprecation ||= true;`;
  return { ...nodeProgram(name, entry), banner: { js } };
}

function webviewPages(): esbuild.BuildOptions {
  const entries = globSync('webview/*/main.ts', { cwd: projectRoot });
  return {
    entryPoints: entries.map((entry) => ({ in: entry, out: path.basename(path.dirname(entry)) })),
    outdir: path.join(distFolder, 'webview'),
    platform: 'browser',
    format: 'iife',
    target: 'es2023',
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
  };
}

const targets = {
  extension: () => nodeProgram('extension', 'src/extension.ts'),
  cli: () => standalone('cli', 'src/cli/main.ts'),
  worker: () => standalone('worker', 'src/worker/main.ts'),
  mysql2: () => nodeProgram('mysql2', 'mysql2'),
  webview: webviewPages,
};

export type Target = keyof typeof targets;
const allTargets = Object.keys(targets) as Target[];

export async function build(names: Target[] = allTargets): Promise<void> {
  await Promise.all(names.map(buildTarget));
}

async function buildTarget(name: Target): Promise<void> {
  const { outputFiles = [] } = await esbuild.build({ ...common, ...targets[name]() });
  for (const file of outputFiles) {
    const isCommand = file.path === cliPath;
    await replaceFile(file.path, file.contents, isCommand ? 0o755 : 0o644);
  }
}

/** A test that runs during a build sees the old file or the new one, never half of one. */
async function replaceFile(file: string, contents: Uint8Array, mode: number): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(partial, contents, { mode });
  await rename(partial, file);
}

function parseTarget(name: string): Target {
  const target = allTargets.find((known) => known === name);
  if (!target) throw new Error(`Unknown target "${name}". The targets are ${allTargets.join(', ')}.`);
  return target;
}

if (require.main === module) {
  const names = process.argv.slice(2);
  runMain(async () => build(names.length > 0 ? names.map(parseTarget) : allTargets));
}
