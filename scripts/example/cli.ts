import path from 'node:path';
import { cliPath, projectRoot } from '../support/paths';
import { runInForeground } from '../support/run';

export const examplesFolder = path.join(projectRoot, 'examples');

/** Shows a command as one would type it in examples/, and runs it. */
export async function lakedeck(args: string[], env: NodeJS.ProcessEnv = {}): Promise<void> {
  console.log(`$ lakedeck ${args.map((arg) => (arg.includes(' ') ? `"${arg}"` : arg)).join(' ')}`);
  const options = { cwd: examplesFolder, env: { ...process.env, ...env } };
  const code = await runInForeground(process.execPath, [cliPath, ...args], options);
  if (code !== 0) throw new Error(`lakedeck ${args[0]} failed with exit code ${code}.`);
}
